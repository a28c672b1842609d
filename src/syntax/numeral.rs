//! Numbers to text and back (R7RS section 7.1.1).

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::Number;

/// The largest exponent of an exact literal: a few bytes must not cost minutes to read.
const MAX_EXACT_EXPONENT: u64 = 10_000;

/// Why a text is not a number that can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotANumber,
    Complex,
    ZeroDenominator,
    TooLarge,
}

impl Number {
    /// As `string->number`.
    pub fn parse(text: &str, radix: u32) -> Option<Self> {
        (2..=36).contains(&radix).then(|| read(text, radix).ok())?
    }

    /// Whether a real Scheme reads the text as a complex number.
    pub fn spells_complex(text: &str, radix: u32) -> bool {
        read(text, radix) == Err(Refusal::Complex)
    }

    /// As `number->string`, for a radix from 2 to 36.
    pub fn to_text(&self, radix: u32) -> String {
        let radix = radix.clamp(2, 36);
        match self {
            Self::Small(small) if radix == 10 => small.to_string(),
            Self::Small(small) => BigInt::from(*small).to_str_radix(radix),
            Self::Big(big) => big.to_str_radix(radix),
            Self::Ratio(ratio) => {
                [ratio.numer(), ratio.denom()].map(|part| part.to_str_radix(radix)).join("/")
            }
            Self::Float(float) => float_text(*float, radix),
        }
    }
}

fn float_text(float: f64, radix: u32) -> String {
    if float.is_nan() {
        "+nan.0".into()
    } else if float.is_infinite() {
        if float > 0.0 { "+inf.0" } else { "-inf.0" }.into()
    } else if radix != 10 && float != 0.0 {
        // Only decimal numerals have a point.
        let exact = Number::from(BigRational::from_float(float).unwrap_or_default());
        format!("#i{}", exact.to_text(radix))
    } else if float != 0.0 && !(1e-7..1e21).contains(&float.abs()) {
        format!("{float:e}")
    } else if float.fract() == 0.0 {
        format!("{float}.0")
    } else {
        float.to_string()
    }
}

pub fn read(mut text: &str, default_radix: u32) -> Result<Number, Refusal> {
    if default_radix <= 10
        && !matches!(text.bytes().next(), Some(b'0'..=b'9' | b'+' | b'-' | b'.' | b'#'))
    {
        return Err(Refusal::NotANumber);
    }
    if let Ok(small) = i64::from_str_radix(text, default_radix) {
        return Ok(Number::Small(small));
    }
    let (mut radix, mut exact) = (None, None);
    while let [b'#', letter, ..] = text.as_bytes() {
        match (letter.to_ascii_lowercase(), radix, exact) {
            (b'b', None, _) => radix = Some(2),
            (b'o', None, _) => radix = Some(8),
            (b'd', None, _) => radix = Some(10),
            (b'x', None, _) => radix = Some(16),
            (b'e', _, None) => exact = Some(true),
            (b'i', _, None) => exact = Some(false),
            _ => return Err(Refusal::NotANumber),
        }
        text = &text[2..];
    }
    let radix = radix.unwrap_or(default_radix);
    match real(text, radix, exact) {
        Err(Refusal::NotANumber) if is_complex(text, radix) => Err(Refusal::Complex),
        outcome => outcome,
    }
}

fn real(text: &str, radix: u32, exact: Option<bool>) -> Result<Number, Refusal> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let inexact = |magnitude: f64| Ok(Number::Float(magnitude.copysign(sign.into())));
    if unsigned != text && exact != Some(true) {
        if unsigned.eq_ignore_ascii_case("inf.0") {
            return inexact(f64::INFINITY);
        } else if unsigned.eq_ignore_ascii_case("nan.0") {
            return inexact(f64::NAN);
        }
    }
    let is_digits = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let magnitude = match unsigned.split_once('/') {
        None if is_digits(unsigned) => BigRational::from(natural(unsigned, radix)),
        Some((above, below)) if is_digits(above) && is_digits(below) => {
            let (above, below) = (natural(above, radix), natural(below, radix));
            if below.is_zero() {
                return Err(Refusal::ZeroDenominator);
            }
            BigRational::new(above, below)
        }
        None if radix == 10 && unsigned.starts_with(|c: char| c == '.' || c.is_ascii_digit()) => {
            let float = unsigned.parse().map_err(|_| Refusal::NotANumber)?;
            if exact != Some(true) {
                return inexact(float);
            }
            exact_decimal(unsigned)?
        }
        _ => return Err(Refusal::NotANumber),
    };
    match exact {
        Some(false) => inexact(magnitude.to_f64().unwrap_or(f64::INFINITY)),
        _ if sign < 0 => Ok((-magnitude).into()),
        _ => Ok(magnitude.into()),
    }
}

/// The exact value of a well-formed decimal such as `1.5e3`.
fn exact_decimal(text: &str) -> Result<BigRational, Refusal> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = (exponent.parse::<i64>().ok())
        .filter(|exponent| exponent.unsigned_abs() <= MAX_EXACT_EXPONENT)
        .ok_or(Refusal::TooLarge)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = natural(&[whole, fraction].concat(), 10);
    let exponent = exponent - fraction.len() as i64;
    let scale = BigInt::from(10).pow(exponent.unsigned_abs() as u32);
    Ok(if exponent < 0 { BigRational::new(digits, scale) } else { (digits * scale).into() })
}

/// The value of a run of digits. Long runs are halved, since digit by digit is quadratic.
fn natural(digits: &str, radix: u32) -> BigInt {
    if digits.len() <= 4096 {
        return BigInt::parse_bytes(digits.as_bytes(), radix).unwrap_or_default();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    natural(high, radix) * BigInt::from(radix).pow(low.len() as u32) + natural(low, radix)
}

/// Whether this is `1@2`, `1+2i`, `-i` or the like.
fn is_complex(text: &str, radix: u32) -> bool {
    let is_real = |part: &str| real(part, radix, None) != Err(Refusal::NotANumber);
    if let Some((magnitude, angle)) = text.split_once('@') {
        return is_real(magnitude) && is_real(angle);
    }
    let Some(parts) = text.strip_suffix(['i', 'I']) else { return false };
    // The last sign may belong to an exponent, so the one before it is tried too.
    parts.rmatch_indices(['+', '-']).take(2).any(|(sign, _)| {
        let (real, imaginary) = parts.split_at(sign);
        (real.is_empty() || is_real(real)) && (imaginary.len() == 1 || is_real(imaginary))
    })
}
