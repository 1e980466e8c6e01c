//! A drawing as SVG.

use itertools::Itertools;

use super::shape::{Align, Colour, Drawing, FONT_SIZE, Path, Shape, Text, Weight};

const FONTS: &str = "DejaVu Sans, Verdana, Arial, sans-serif";

/// Without a `ground`, the page that holds it shows through.
pub(super) fn write(drawing: &Drawing, ground: Option<Colour>) -> String {
    let Drawing { width, height, shapes } = drawing;
    let ground = ground.map(|fill| format!(r#"<rect width="100%" height="100%" fill="{fill}"/>"#));
    let shapes = shapes.iter().map(|shape| match shape {
        Shape::Path(shape) => path(shape),
        Shape::Text(shape) => text(shape),
    });
    format!(
        "<svg viewBox=\"0 0 {width} {height}\" xmlns=\"http://www.w3.org/2000/svg\" \
         width=\"{width}\" height=\"{height}\" font-family=\"{FONTS}\" font-size=\"{FONT_SIZE}\">\
         {}</svg>",
        ground.into_iter().chain(shapes).format("")
    )
}

fn path(path: &Path) -> String {
    let corners = path.corners.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).format("L");
    let (end, fill) = path.fill.map_or(("", "none".into()), |fill| ("Z", fill.to_string()));
    let stroke = |(colour, width)| format!(r#" stroke="{colour}" stroke-width="{width}""#);
    let stroke = path.stroke.map(stroke).unwrap_or_default();
    format!(r#"<path d="M{corners}{end}" fill="{fill}"{stroke}/>"#)
}

fn text(text: &Text) -> String {
    let Text { at: (x, y), colour, .. } = text;
    let anchor = match text.align {
        Align::Left => "",
        Align::Centre => r#" text-anchor="middle""#,
        Align::Right => r#" text-anchor="end""#,
    };
    let weight = if text.weight == Weight::Bold { r#" font-weight="bold""# } else { "" };
    let words = text.words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}"{anchor}{weight} fill="{colour}">{words}</text>"#)
}
