//! The flags that raise or lower each limit. Every command takes them.

use std::fmt;
use std::str::FromStr;

use clap::Args;

use crate::driver::Limits;
use crate::{effort, expand, standard};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Flags {
    /// The largest file to read
    #[arg(long, global = true, value_name = "SIZE", default_value = "256M")]
    pub max_file_size: Size,

    /// How deeply code may be nested
    #[arg(long, global = true, value_name = "N")]
    #[arg(default_value_t = Limits::default().expansion.max_nesting)]
    max_nesting: usize,

    /// How many macro uses to expand
    #[arg(long, global = true, value_name = "N")]
    #[arg(default_value_t = Limits::default().expansion.max_expansions)]
    max_expansions: usize,

    /// The memory that a run may hold, its stack included
    #[arg(long, global = true, value_name = "SIZE")]
    #[arg(default_value_t = Size(Limits::default().run.max_heap))]
    max_heap: Size,

    /// The memory that the whole command may take [default: twice `--max-heap`, and at least 2G]
    #[arg(long, global = true, value_name = "SIZE")]
    max_memory: Option<Size>,

    /// The procedure calls of a run, or the steps of reduction [default: no limit; 100000000 for
    /// `specialize`, 10000000 for `normalize`, 5000000 for `validate`]
    #[arg(long, global = true, value_name = "N")]
    max_steps: Option<u64>,

    /// The residual procedures that specializing may make
    #[arg(long, global = true, value_name = "N")]
    #[arg(default_value_t = Limits::default().run.max_procedures)]
    max_procedures: usize,

    /// The work that the analysis may do, and each later stage
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().effort)]
    max_effort: u64,

    /// The garbage that a run may keep, against its live data [default: 100]
    #[arg(long, global = true, value_name = "PERCENT", value_parser = percentage)]
    space_overhead: Option<u32>,
}

/// The default of `--max-memory`. A table that grows can double the memory in use in one request,
/// and twice this still fits in 4 GiB.
const USUAL_MEMORY: usize = 2 << 30;

impl Flags {
    pub fn max_memory(&self) -> Size {
        self.max_memory.unwrap_or(Size(self.max_heap.0.saturating_mul(2).max(USUAL_MEMORY)))
    }

    /// For all the work that has no budget of its own.
    pub fn command_effort(&self) -> u64 {
        self.max_effort.max(effort::LEAST)
    }

    pub fn limits(&self) -> Limits {
        let Self { max_nesting, max_expansions, max_steps, space_overhead, max_procedures, .. } =
            *self;
        Limits {
            expansion: expand::Limits { max_nesting, max_expansions },
            run: standard::Options {
                max_heap: self.max_heap.0,
                max_steps,
                space_overhead,
                max_procedures,
            },
            effort: self.max_effort,
        }
    }
}

fn percentage(text: &str) -> Result<u32, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|&number| number > 0).ok_or("expected a whole percentage above 0, such as 80")
}

/// A number of bytes, written as `4096`, `64M` or `1.5GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub usize);

/// Each is 1024 times the one before.
const UNITS: [&str; 5] = ["", "K", "M", "G", "T"];

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let suffix = text[digits.len()..].to_ascii_uppercase();
        let unit = suffix.strip_suffix("IB").or(suffix.strip_suffix('B')).unwrap_or(&suffix);
        match (digits.trim().parse::<f64>(), UNITS.iter().position(|known| *known == unit)) {
            (Ok(number), Some(power)) if number > 0.0 => {
                Ok(Self((number * 1024f64.powi(power as i32)) as usize))
            }
            _ => Err("expected a size above 0, such as 4096, 512K, 64M or 1.5G"),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = (self.0.trailing_zeros() as usize / 10).min(UNITS.len() - 1);
        write!(out, "{}{}", self.0 as u64 >> (10 * power), UNITS[power])
    }
}

#[cfg(test)]
mod tests {
    use super::Size;

    #[test]
    fn sizes_are_read_in_each_usual_spelling() {
        for (text, shown) in
            [("4097", "4097"), ("64m", "64M"), ("2 KB", "2K"), ("1.5GiB", "1536M"), ("9B", "9")]
        {
            assert_eq!(text.parse::<Size>().unwrap().to_string(), shown);
        }
        for text in ["", "M", "0", "-1M", "12Q", "inf"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
