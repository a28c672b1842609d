//! What `size` found, with a plot of the family's sizes.

use maud::{Markup, html};

use super::Places;
use super::notes::{arguments, diagnostic, prose};
use crate::driver::{Entry, Growth};
use crate::report::growth::{MEMBERS, answers, conclusion, explanations, rows};
use crate::size::{Measurement, Point};

/// The plot's frame, and the room around it for labels.
const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 260.0;
const MARGIN: f64 = 56.0;
/// The most powers of ten that an axis marks.
const TICKS: f64 = 6.0;

pub fn growth(
    growth: &Growth,
    entry: Option<&Entry>,
    conditions: &Markup,
    places: &Places,
) -> Markup {
    html! {
        div.card {
            @for (label, answer) in answers(growth) { h3 { (label) ": " (answer) } }
            p { (prose(conclusion(growth))) }
            (conditions)
        }
        @if let Some(measured) = &growth.measured { article.card { (family(measured, entry)) } }
        @if explanations(growth).next().is_some() {
            article.card {
                h3 { "Where to look" }
                @for explanation in explanations(growth) { (diagnostic(explanation, places)) }
            }
        }
    }
}

fn family(measured: &Measurement, entry: Option<&Entry>) -> Markup {
    html! {
        h3 { "The family that grew fastest" }
        (plot(&measured.points))
        table {
            thead { tr { @for heading in ["n", "input size", "output size"] { th scope="col" { (heading) } } } }
            tbody {
                @for point in rows(measured) {
                    tr { td { (point.n) } td { (point.input) } td { (point.written_output()) } }
                }
            }
        }
        @for (point, input) in measured.points.iter().zip(&measured.members).take(MEMBERS) {
            (arguments(&format!("n = {}", point.n), input, entry))
        }
    }
}

/// Both axes are logarithmic, so a polynomial is a straight line whose slope is its degree.
fn plot(points: &[Point]) -> Markup {
    let powers: Vec<_> =
        points.iter().map(|own| ((own.input.max(1) as f64).log10(), own.output.log10())).collect();
    let Some((&first, &last)) = powers.first().zip(powers.last()).filter(|_| powers.len() > 1)
    else {
        return html! {};
    };
    let linear = (last.0, first.1 + last.0 - first.0);
    let right = last.0.ceil().max(1.0);
    let top = powers.iter().fold(linear.1, |top, point| top.max(point.1)).ceil().max(1.0);
    let x = |power: f64| (MARGIN + WIDTH * power / right).round();
    let y = |power: f64| (12.0 + HEIGHT * (1.0 - power / top)).round();
    let line = |points: &[(f64, f64)]| {
        points
            .iter()
            .map(|point| format!("{},{}", x(point.0), y(point.1)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let ticks = |end: f64| (0..=end as i32).step_by((end / TICKS).ceil() as usize);
    let label = |power: i32| html! { "10" tspan dy="-5" font-size="10" { (power) } };
    html! {
        svg role="img" aria-label="Output size against input size, as in the table below"
            viewBox={"0 0 " (WIDTH + 2.0 * MARGIN) " " (HEIGHT + MARGIN)} width="100%" style="max-width: 34rem"
            fill="currentColor" font-size="12" {
            g stroke="currentColor" stroke-opacity="0.2" {
                @for power in ticks(right).map(f64::from) { polyline points=(line(&[(power, 0.0), (power, top)])) {} }
                @for power in ticks(top).map(f64::from) { polyline points=(line(&[(0.0, power), (right, power)])) {} }
            }
            @for power in ticks(right) { text x=(x(power.into())) y=(y(0.0) + 16.0) text-anchor="middle" { (label(power)) } }
            @for power in ticks(top) { text x=(MARGIN - 6.0) y=(y(power.into()) + 4.0) text-anchor="end" { (label(power)) } }
            text x=(x(right / 2.0)) y=(y(0.0) + 36.0) text-anchor="middle" { "input size (both axes are logarithmic)" }
            text x=(MARGIN + 6.0) y=(y(top) + 14.0) { "output size" }
            g fill="none" stroke="currentColor" {
                polyline points=(line(&[first, linear])) stroke-dasharray="4 4" stroke-opacity="0.6" {}
                polyline points=(line(&powers)) stroke-width="2" {}
            }
            text x=(x(linear.0) + 6.0) y=(y(linear.1) + 14.0) opacity="0.7" { "linear" }
            @for point in &powers { circle cx=(x(point.0)) cy=(y(point.1)) r="3" {} }
        }
    }
}
