//! Draws a plot as SVG, PNG or PDF. It is narrow enough for a phone, or one column of a paper.

mod bars;
mod canvas;
mod font;
mod lines;
mod pdf;
mod picture;
mod png;
mod scale;
mod shape;
mod svg;

use std::collections::HashSet;

use anyhow::Result;
use results::study::Bounds;
use strum::{Display, EnumString, VariantArray};

use crate::text::slug;
use crate::{Chart, Document, Plot};
use canvas::Canvas;
use shape::{Colour, Drawing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum PlotFormat {
    Svg,
    Png,
    Pdf,
}

impl Plot {
    /// A file that stands alone, with the title and the caption in it.
    pub fn draw(&self, format: PlotFormat) -> Result<Vec<u8>> {
        let mut canvas = Canvas::new(&self.styles);
        canvas.heading(&self.title);
        self.chart.draw(&mut canvas);
        canvas.small_print(&self.caption);
        let drawing = canvas.finish();
        match format {
            PlotFormat::Svg => Ok(svg::write(&drawing, Some(Colour::WHITE)).into_bytes()),
            PlotFormat::Png => png::write(&drawing),
            PlotFormat::Pdf => pdf::write(&drawing),
        }
    }

    /// The chart alone, to scale with the page that holds it.
    pub(crate) fn inline_svg(&self) -> String {
        svg::write(&self.bare_chart(), None)
    }

    /// The chart alone, with each of its points `scale` points on the page.
    pub(crate) fn latex_picture(&self, scale: f64, escape: fn(&str) -> String) -> String {
        picture::write(&self.bare_chart(), scale, escape)
    }

    fn bare_chart(&self) -> Drawing {
        let mut canvas = Canvas::new(&self.styles);
        self.chart.draw(&mut canvas);
        canvas.finish()
    }
}

impl Chart {
    fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Lines { x, y, lines } => lines::draw(canvas, x, y, lines),
            Self::History { y, runs, lines, changes } => {
                lines::history(canvas, y, runs, lines, changes)
            }
            Self::Leads { lines, wanted } => lines::leads(canvas, lines, *wanted),
            Self::LeadRows { rows, wanted } => bars::forest(canvas, "lead", rows, *wanted),
            Self::Bars { axis, categories, series, stacked: false } => {
                bars::grouped(canvas, axis, categories, series);
            }
            Self::Bars { axis, categories, series, stacked: true } => {
                bars::stacked(canvas, axis, categories, series);
            }
            Self::Forest { label, rows } => {
                bars::forest(canvas, label, rows, Bounds { at_least: Some(1.0), at_most: None })
            }
        }
    }
}

impl Document {
    /// Each plot with a name of its own, made of the letters and digits of its title.
    pub fn plot_files(&self, format: PlotFormat) -> Vec<(String, &Plot)> {
        let mut taken = HashSet::new();
        let named = self.plots().map(|plot| {
            let stem = slug(&plot.title);
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            let free =
                [stem.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone()));
            (format!("{}.{format}", free.expect("numbers do not run out")), plot)
        });
        named.collect()
    }
}
