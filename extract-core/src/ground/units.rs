//! The letters that may touch a number without making it part of a code: currencies and units.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::tokens::{Kind, Token, Tokens};

/// The codes of ISO 4217, and then local abbreviations.
const CURRENCIES: &str = "aed afn all amd ang aoa ars aud awg azn bam bbd bdt bgn bhd bif bmd bnd bob brl bsd btn bwp \
    byn bzd cad cdf chf clp cny cop crc cup cve czk djf dkk dop dzd egp ern etb eur fjd fkp gbp gel ghs gip gmd gnf gtq \
    gyd hkd hnl hrk htg huf idr ils inr iqd irr isk jmd jod jpy kes kgs khr kmf kpw krw kwd kyd kzt lak lbp lkr lrd lsl \
    lyd mad mdl mga mkd mmk mnt mop mru mur mvr mwk mxn myr mzn nad ngn nio nok npr nzd omr pab pen pgk php pkr pln pyg \
    qar ron rsd rub rwf sar sbd scr sdg sek sgd shp sle sos srd ssp stn syp szl thb tjs tmt tnd top try ttd twd tzs uah \
    ugx usd uyu uzs ves vnd vuv wst xaf xcd xcg xof xpf yer zar zmw zwg \
    rm rmb rs rp r kr fr sfr ft zł zl kč kc lei tl kn din dh dhs ksh tk nis euro euros đ лв р руб грн 원 円 元 圆";

/// Units, the sign of a product, and the endings of ordinals.
const UNITS: &str = "x mg g gr kg kgs t lb lbs oz ml cl dl l ltr hl gal mm cm dm m km in ft yd mi m2 m3 cm2 cm3 sqm sqft \
    pc pcs pce ea pk pkt ct ctn st stk szt ks pz ud uds un unit units s sec min mins h hr hrs std d day days w kw kwh \
    mwh v mah kb mb gb tb nd rd th er кг г л м шт 개 명";

/// The number sign, as in `No5` and `Nº5`.
const COUNTERS: [&str; 4] = ["x", "no", "nr", "qty"];

fn folded(words: &str) -> HashSet<String> {
    words.split(' ').map(|word| Tokens::new(word).folded().to_owned()).collect()
}

/// Whether it is a currency's sign, code or abbreviation.
pub(super) fn is_currency(token: Token<'_>) -> bool {
    static WORDS: LazyLock<HashSet<String>> = LazyLock::new(|| folded(CURRENCIES));
    match token.kind() {
        Kind::Digits => false,
        Kind::Mark => token.text().starts_with(|c| matches!(c, '$' | '¢'..='¥' | '֏' | '฿' | '\u{20a0}'..='\u{20cf}')),
        Kind::Word | Kind::Glyph => token.text().len() <= 9 && WORDS.contains(token.text()),
    }
}

/// Whether digits that follow this word directly are a number.
pub(super) fn may_precede(word: Token<'_>) -> bool {
    word.is(&COUNTERS) || is_currency(word)
}

/// Whether digits that precede this word directly are a number.
pub(super) fn may_follow(word: Token<'_>) -> bool {
    static WORDS: LazyLock<HashSet<String>> = LazyLock::new(|| folded(UNITS));
    // Korean writes its counters and particles onto the number.
    WORDS.contains(word.text())
        || is_currency(word)
        || word.text().starts_with(|c| matches!(c, '\u{1100}'..='\u{11ff}'))
}
