//! The table of month names is what the locale library gives. `EXTRACT_BLESS=1` writes it anew.

use pure_rust_locales::{Locale, locale_match};

use crate::probe::{self, Verdict};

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
fn the_table_is_current() {
    // Catalan's names come with `de` or `d’`, and many abbreviations with a full stop.
    let word = |name: &&str| name.trim().trim_end_matches('.').rsplit([' ', '’', '\'']).next().unwrap().to_lowercase();
    let mut table = String::from("# Written by tests/tests/ground/month_names.rs from the crate pure-rust-locales.\n");
    for (locale, names) in lists() {
        let line = format!("{locale} {}\n", names.iter().map(word).collect::<Vec<_>>().join(" "));
        if !table.contains(&line) {
            table.push_str(&line);
        }
    }
    let path = extract_tests::repo("extract-core/src/ground/dates/month_names.txt");
    if std::env::var_os("EXTRACT_BLESS").is_some() {
        std::fs::write(&path, &table).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), table, "run this test with EXTRACT_BLESS=1");
}

#[test]
fn every_name_is_read_in_either_case() {
    for (locale, names) in lists() {
        for (name, month) in names.iter().zip(1..) {
            for name in [name.to_string(), name.to_uppercase()] {
                let source = extract_core::Source::new(format!("14 {} 2025", name.trim()));
                assert_ne!(probe::date(&source, &format!("2025-{month:02}-14")).0, Verdict::Missing, "{locale} {name}");
            }
        }
    }
}
