//! Digits as words.

use crate::text::Readings;

#[rustfmt::skip]
const UNITS: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(usize, &str); 4] =
    [(1_000_000_000, "billion"), (1_000_000, "million"), (1000, "thousand"), (100, "hundred")];

pub fn is_next(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Reads the number that the text starts with: "21", "1,000", "2.5", "7:30", "3rd" or "80s".
pub fn take(text: &mut &str) -> Readings {
    let mut digits = String::from(take_digits(text));
    let mut is_grouped = false;
    while let Some(group) = take_field(text, ',', 3) {
        digits += group;
        is_grouped = true;
    }
    if let Some(minutes) = take_field(text, ':', 2) {
        return time(&digits, minutes);
    }
    let mut readings = whole(&digits, is_grouped);
    while text.strip_prefix('.').is_some_and(is_next) {
        let fraction = take_fraction(text);
        let ends = [fraction.replace("zero", "oh"), fraction];
        readings = readings
            .iter()
            .flat_map(|start| ends.iter().rev().map(move |end| format!("{start} point {end}")))
            .take(4)
            .collect();
    }

    let suffix = text.find(|c: char| !c.is_ascii_alphabetic() && c != '\'').unwrap_or(text.len());
    let inflect = match text[..suffix].to_ascii_lowercase().as_str() {
        "st" | "nd" | "rd" | "th" => ordinal,
        "s" | "'s" => |words: &str| format!("{words}'s"),
        _ => return readings,
    };
    *text = &text[suffix..];
    readings.iter().map(|words| inflect(words)).collect()
}

/// Reads the digits after the point that the text starts with.
pub fn take_fraction(text: &mut &str) -> String {
    *text = &text[1..];
    digit_by_digit(take_digits(text))
}

fn take_digits<'a>(text: &mut &'a str) -> &'a str {
    let digits;
    (digits, *text) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    digits
}

fn take_field<'a>(text: &mut &'a str, separator: char, length: usize) -> Option<&'a str> {
    let mut rest = text.strip_prefix(separator)?;
    let digits = take_digits(&mut rest);
    (digits.len() == length).then(|| {
        *text = rest;
        digits
    })
}

fn whole(digits: &str, is_grouped: bool) -> Readings {
    let spelt = digit_by_digit(digits);
    let number = match digits.parse::<u32>() {
        Ok(number) if digits.len() == 1 || !digits.starts_with('0') => number as usize,
        _ => return vec![spelt.clone(), spelt.replace("zero", "oh")],
    };
    let mut readings = vec![cardinal(number, ""), cardinal(number, "and ")];
    if let Some(rest) = readings[0].strip_prefix("one ").filter(|rest| !rest.contains(' ')) {
        readings.push(format!("a {rest}"));
    } else if number > 100 && !is_grouped {
        if number < 10_000 && number % 1000 != 0 {
            let is_year = matches!(number, 1100..2000 | 2010..2100);
            readings.insert(usize::from(!is_year), in_pairs(number / 100, number % 100));
        }
        if number % 100 != 0 {
            readings.push(spelt);
        }
    }
    readings
}

fn time(hour: &str, minutes: &str) -> Readings {
    match (hour.parse::<u32>(), minutes.parse::<u32>()) {
        (Ok(hour), Ok(0)) => vec![cardinal(hour as usize, "") + " o'clock", cardinal(hour as usize, "")],
        (Ok(hour), Ok(minutes)) => vec![in_pairs(hour as usize, minutes as usize)],
        _ => vec![digit_by_digit(&[hour, minutes].concat())],
    }
}

/// `and` stands before the last two digits, as the British say it.
fn cardinal(number: usize, and: &str) -> String {
    let (start, rest, link) = match SCALES.iter().find(|(scale, _)| number >= *scale) {
        Some((scale, name)) => (format!("{} {name}", cardinal(number / scale, and)), number % scale, and),
        None if number >= 20 => (TENS[number / 10 - 2].into(), number % 10, ""),
        None => return UNITS[number].into(),
    };
    match rest {
        0 => start,
        1..100 => format!("{start} {link}{}", cardinal(rest, and)),
        _ => format!("{start} {}", cardinal(rest, and)),
    }
}

/// As years, rooms and times are said: "nineteen eighty four", "one oh one".
fn in_pairs(first: usize, second: usize) -> String {
    let first = cardinal(first, "");
    match second {
        0 => format!("{first} hundred"),
        1..10 => format!("{first} oh {}", UNITS[second]),
        _ => format!("{first} {}", cardinal(second, "")),
    }
}

fn digit_by_digit(digits: &str) -> String {
    digits.bytes().map(|digit| UNITS[usize::from(digit - b'0')]).collect::<Vec<_>>().join(" ")
}

fn ordinal(cardinal: &str) -> String {
    #[rustfmt::skip]
    const ENDINGS: [(&str, &str); 7] = [
        ("one", "first"), ("two", "second"), ("three", "third"), ("ve", "fth"), ("eight", "eighth"), ("nine", "ninth"),
        ("y", "ieth"),
    ];
    let irregular =
        ENDINGS.iter().find_map(|(ending, instead)| Some([cardinal.strip_suffix(ending)?, instead].concat()));
    irregular.unwrap_or_else(|| format!("{cardinal}th"))
}
