//! The names of months, held against the GNU C library and against dates as browsers print them.

use extract_core::Source;
use extract_core::ground::DateOrder;
use pure_rust_locales::{Locale, locale_match};

use crate::probe::Verdict::{Ambiguous, Found, Missing};
use crate::probe::{check, date};

const LOCALES: &str = "bg_BG ca_ES cs_CZ da_DK de_AT de_DE el_GR en_GB es_ES et_EE fi_FI fr_FR hr_HR hu_HU id_ID is_IS \
    it_IT lt_LT lv_LV ms_MY nb_NO nl_NL pl_PL pt_PT ro_RO ru_RU sk_SK sl_SI sr_RS sv_SE tr_TR uk_UA";

/// Each locale's lists of twelve names: in a date and alone, in full and abbreviated.
pub fn lists() -> Vec<(&'static str, &'static [&'static str])> {
    let of = |name: &'static str| {
        let locale = Locale::try_from(name).unwrap();
        let lists = [
            Some(locale_match!(locale => LC_TIME::MON)),
            Some(locale_match!(locale => LC_TIME::ABMON)),
            locale_match!(locale => LC_TIME::ALT_MON),
            locale_match!(locale => LC_TIME::AB_ALT_MON),
        ];
        lists.into_iter().flatten().map(move |list| (name, list))
    };
    LOCALES.split(' ').flat_map(of).collect()
}

#[test]
fn every_name_is_read_in_either_case() {
    for (locale, names) in lists() {
        for (name, month) in names.iter().zip(1..) {
            for name in [name.to_string(), name.to_uppercase()] {
                let source = Source::new(format!("14 {} 2025", name.trim()));
                assert_ne!(date(&source, &format!("2025-{month:02}-14")).0, Missing, "{locale} {name}");
            }
        }
    }
}

/// `cldr.mjs` writes the dates: on each line a locale, and a day of each month in one style.
#[test]
fn dates_are_read_as_browsers_print_them() {
    let (mut locales, mut all, mut wrong) = (std::collections::BTreeSet::new(), 0, Vec::new());
    for line in include_str!("browser_dates.txt").lines().filter(|line| !line.starts_with('#')) {
        let (locale, dates) = line.split_once('\t').unwrap();
        locales.insert(locale);
        for (printed, month) in dates.split('\t').zip(0..) {
            let day = 1 + month * 7 % 27;
            let on = |source: &Source, day| date(source, &format!("2025-{:02}-{day:02}", month + 1)).0;
            all += 1;
            for source in [Source::new(printed), Source::new(format!("Date: {} 10:22", printed.to_uppercase()))] {
                // Basque and Nepali write `25/3/15`, which is read with the year first only where that is stated.
                let source = if ["eu", "ne"].contains(&locale) { source.with_dates(DateOrder::Ymd) } else { source };
                if on(&source, day) == Missing || on(&source, day + 1) != Missing {
                    wrong.push(format!("{locale} {}", source.text()));
                }
            }
        }
    }
    println!("{all} dates in {} locales", locales.len());
    assert!(wrong.is_empty() && locales.len() >= 90, "{}", wrong.join("\n"));
}

#[test]
fn a_name_may_lack_its_accents_its_stop_and_its_end() {
    check(
        date,
        &[
            ("14 avr. 2025", "2025-04-14", Found),
            ("14 AVR 25", "2025-04-14", Found),
            ("14 AOU 2025", "2025-08-14", Found),
            ("14AOÛ25", "2025-08-14", Found),
            ("14 fevr 2025", "2025-02-14", Found),
            ("14 juill. 2025", "2025-07-14", Found),
            ("14 JUI 2025", "2025-07-14", Ambiguous),
            ("14. Mrz 2025", "2025-03-14", Found),
            ("14 Ogo 2025", "2025-08-14", Found),
            ("ngày 14 tháng 03 năm 2025", "2025-03-14", Found),
            ("14 มี.ค. 68", "2025-03-14", Found),
            ("14 มีนาคม 2025", "2025-03-14", Found),
            ("14/03/2568", "2025-03-14", Ambiguous),
            ("14 जून 2025", "2025-01-14", Missing),
        ],
    );
}

#[test]
fn a_word_that_is_a_month_elsewhere_neither_makes_a_date_nor_hides_one() {
    check(
        date,
        &[
            ("2 ION 18", "2018-01-02", Missing),
            ("5 SEN 20", "2020-09-05", Missing),
            ("2-Ion-18", "2018-01-02", Found),
            ("2 Ion 2018", "2018-01-02", Found),
            ("05 MAR 18 SEN", "2018-03-05", Found),
            ("Sat 14, 2025", "2025-09-14", Missing),
        ],
    );
    for (name, month) in "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(' ').zip(1..) {
        check(date, &[(&format!("05 {name} 2018"), &format!("2018-{month:02}-05"), Found)]);
    }
}

#[test]
fn a_month_may_be_a_roman_numeral() {
    for printed in
        ["14.III.2025", "14. III. 2025", "14 III 2025", "14-III-25", "14/iii/2025", "2025. III. 14", "14.Ⅲ.2025"]
    {
        let source = Source::new(format!("Dnia {printed} 10:22"));
        assert_eq!(date(&source, "2025-03-14"), (Found, printed.to_owned()));
        assert_eq!(date(&source, "2025-02-14").0, Missing);
    }
    check(
        date,
        &[
            ("3 V 2025 r.", "2025-05-03", Found),
            ("3.X.2025", "2025-10-03", Found),
            ("3 X 2025", "2025-10-03", Ambiguous),
            ("3 x 2025", "2025-10-03", Missing),
            ("3X2025", "2025-10-03", Missing),
            ("3 X 25", "2025-10-03", Missing),
            ("3 X 2025.00", "2025-10-03", Missing),
            ("12V 2000", "2000-05-12", Missing),
            ("14.XIII.2025", "2025-03-14", Missing),
        ],
    );
}
