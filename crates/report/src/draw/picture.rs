//! A drawing as a LaTeX `picture`. It needs no package and no other file, and its text is set in
//! the sans-serif font of the paper that holds it.

use itertools::Itertools;

use super::shape::{Align, Colour, Drawing, FONT_SIZE, Path, Shape, Text, Weight};

/// `scale` is the size of one of the drawing's points on the page.
pub(super) fn write(drawing: &Drawing, scale: f64, escape: fn(&str) -> String) -> String {
    let (width, height) = (drawing.width, drawing.height);
    let (mut paths, mut texts) = (String::new(), String::new());
    for shape in &drawing.shapes {
        match shape {
            Shape::Path(shape) => paths += &path(shape, height),
            Shape::Text(shape) => texts += &text(shape, height, escape),
        }
    }
    let size = FONT_SIZE * scale * 1.1;
    format!(
        "{{\\setlength{{\\unitlength}}{{{scale}bp}}\\fontsize{{{size:.1}}}{{{size:.1}}}\\sffamily\n\
         \\begin{{picture}}({width},{height})\n\
         \\put(0,0){{\\pdfliteral{{q {scale} 0 0 {scale} 0 0 cm\n{paths}Q}}}}\n\
         {texts}\\end{{picture}}}}"
    )
}

/// In PDF's own operators, whose heights are measured from the bottom.
fn path(path: &Path, height: f64) -> String {
    let corner = |(at, (x, y)): (usize, &(f64, f64))| {
        format!("{x:.1} {:.1} {}", height - y, if at == 0 { "m" } else { "l" })
    };
    let fill = path.fill.map(|colour| format!("{} rg", rgb(colour)));
    let stroke = path.stroke.map(|(colour, width)| format!("{} RG {width} w", rgb(colour)));
    let paint = match (&fill, &stroke) {
        (Some(_), Some(_)) => "b",
        (Some(_), None) => "f",
        (None, _) => "S",
    };
    let corners = path.corners.iter().enumerate().map(corner);
    format!("{} {paint}\n", fill.into_iter().chain(stroke).chain(corners).join(" "))
}

fn rgb(colour: Colour) -> String {
    colour.rgb().map(|part| format!("{:.2}", f64::from(part) / 255.0)).join(" ")
}

fn text(text: &Text, height: f64, escape: fn(&str) -> String) -> String {
    let (x, y) = (text.at.0, height - text.at.1);
    let align = match text.align {
        Align::Left => 'l',
        Align::Centre => 'c',
        Align::Right => 'r',
    };
    let weight = if text.weight == Weight::Bold { r"\bfseries " } else { "" };
    format!("\\put({x:.1},{y:.1}){{\\makebox[0pt][{align}]{{{weight}{}}}}}\n", escape(&text.words))
}
