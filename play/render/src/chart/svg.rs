//! A chart as an SVG document.

use flipbook_formats::Color;
use glam::DVec2;

use super::{Chart, Element};

impl Chart<'_> {
    /// The chart as an SVG document.
    pub fn to_svg(&self) -> String {
        let DVec2 { x: width, y: height } = self.area.size();
        let start = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"DejaVu Sans, sans-serif\">\n<rect width=\"100%\" height=\"100%\" {}/>\n",
            paint("fill", self.background)
        );
        self.elements.iter().fold(start, |svg, element| svg + &tag(element) + "\n") + "</svg>\n"
    }
}

fn tag(element: &Element) -> String {
    match element {
        Element::Rule { points, width, color } | Element::Curve { points, width, color } => {
            let points: Vec<String> =
                points.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
            let (stroke, points) = (paint("stroke", *color), points.join(" "));
            format!(
                r#"<polyline fill="none" {stroke} stroke-width="{width:.2}" stroke-linejoin="round" points="{points}"/>"#
            )
        }
        Element::Box { rect, color } => {
            let (DVec2 { x, y }, DVec2 { x: width, y: height }) = (rect.min, rect.size());
            let fill = paint("fill", *color);
            format!(
                r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" {fill}/>"#
            )
        }
        Element::Dot { centre: DVec2 { x, y }, radius, color } => {
            format!(
                r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" {}/>"#,
                paint("fill", *color)
            )
        }
        Element::Text { text, at, size, align, color } => {
            let (x, y) = (at.x, at.y + 0.36 * size);
            let (anchor, fill) =
                (["start", "middle", "end"][*align as usize], paint("fill", *color));
            format!(
                r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.1}" text-anchor="{anchor}" {fill}>{}</text>"#,
                escaped(text)
            )
        }
    }
}

fn paint(role: &str, Color([red, green, blue, opacity]): Color) -> String {
    let (color, opacity) = (Color::rgb(red, green, blue), f64::from(opacity) / 255.0);
    format!(r#"{role}="{color}" {role}-opacity="{opacity:.2}""#)
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(char::is_control, " ")
}
