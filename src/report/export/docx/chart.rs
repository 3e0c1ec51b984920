//! A chart in DrawingML, holding its own values.

use crate::report::{
    Chart, ChartKind, Point,
    markup::{Element, element},
};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const COLOURS: [&str; 6] = ["1D5566", "B4551B", "4E7A2A", "7A4A9A", "A12D55", "625B50"];
const SYMBOLS: [&str; 5] = ["circle", "square", "triangle", "diamond", "x"];

pub fn path(number: usize) -> String {
    format!("charts/chart{number}.xml")
}

pub fn relationship(number: usize) -> Element {
    element("Relationship")
        .set("Id", &format!("rIdChart{number}"))
        .set("Type", &format!("{SCHEMAS}/officeDocument/2006/relationships/chart"))
        .set("Target", &path(number))
}

pub fn content_type(number: usize) -> Element {
    element("Override")
        .set("PartName", &format!("/word/{}", path(number)))
        .set("ContentType", "application/vnd.openxmlformats-officedocument.drawingml.chart+xml")
}

/// The chart's place in the text.
pub fn drawing(chart: &Chart, number: usize) -> Element {
    let reference = namespaced("c:chart").set("r:id", &format!("rIdChart{number}"));
    let data = element("a:graphicData").set("uri", &format!("{SCHEMAS}/drawingml/2006/chart")).child(reference);
    let name = element("wp:docPr").set("id", &number.to_string()).set("name", &format!("Chart {number}"));
    element("w:drawing").child(element("wp:inline").children([
        element("wp:extent").set("cx", "5390000").set("cy", "3000000"),
        name.set("descr", &chart.title),
        namespaced("a:graphic").child(data),
    ]))
}

pub fn part(chart: &Chart) -> Element {
    let plot = match chart.kind {
        ChartKind::Bar => element("c:barChart").children([value("c:barDir", "col"), value("c:grouping", "clustered")]),
        _ if chart.is_numeric() => element("c:scatterChart").child(value("c:scatterStyle", "lineMarker")),
        _ => element("c:lineChart").child(value("c:grouping", "standard")),
    };
    let names = chart.series();
    let plot = plot
        .child(value("c:varyColors", "0"))
        .children(names.iter().enumerate().map(|(index, name)| series(chart, index, name)))
        .children([value("c:axId", "1"), value("c:axId", "2")]);
    let across = axis(if chart.is_numeric() { "c:valAx" } else { "c:catAx" }, ["1", "b", "2"], &chart.x_label);
    let area = element("c:plotArea").children([plot, across, axis("c:valAx", ["2", "l", "1"], &chart.y_label)]);
    let legend =
        (names.len() > 1).then(|| element("c:legend").children([value("c:legendPos", "b"), value("c:overlay", "0")]));
    let whole = element("c:chart").children([value("c:autoTitleDeleted", "1"), area]).children(legend);
    namespaced("c:chartSpace").child(value("c:roundedCorners", "0")).child(whole)
}

fn series(chart: &Chart, index: usize, name: &str) -> Element {
    let colour = COLOURS.iter().cycle().nth(index).copied().unwrap_or_default();
    let fill = || element("a:solidFill").child(value("a:srgbClr", colour));
    let mut series = element("c:ser").children([
        value("c:idx", &index.to_string()),
        value("c:order", &index.to_string()),
        element("c:tx").child(element("c:v").text(name)),
    ]);
    series = if chart.kind == ChartKind::Bar {
        series.child(element("c:spPr").child(fill())).child(value("c:invertIfNegative", "0"))
    } else {
        let line = if chart.kind == ChartKind::Line { fill() } else { element("a:noFill") };
        let symbol = value("c:symbol", SYMBOLS.iter().cycle().nth(index).copied().unwrap_or_default());
        series
            .child(element("c:spPr").child(element("a:ln").set("w", "19050").child(line)))
            .child(element("c:marker").children([symbol, value("c:size", "6"), element("c:spPr").child(fill())]))
    };
    let mut points: Vec<&Point> = chart.points.iter().filter(|point| point.series == name).collect();
    let numbers = |tag, values: Vec<Option<f64>>| {
        element(tag)
            .child(literal("c:numLit", values.iter().map(|value| value.map(|value| value.to_string())).collect()))
    };
    series = if chart.is_numeric() {
        points.sort_by(|a, b| a.x.unwrap_or_default().total_cmp(&b.x.unwrap_or_default()));
        series
            .child(numbers("c:xVal", points.iter().map(|point| point.x).collect()))
            .child(numbers("c:yVal", points.iter().map(|point| Some(point.y)).collect()))
    } else {
        let labels = chart.labels();
        let at = |label: &&str| points.iter().find(|point| point.label == *label).map(|point| point.y);
        series
            .child(
                element("c:cat").child(literal("c:strLit", labels.iter().map(|label| Some((*label).into())).collect())),
            )
            .child(numbers("c:val", labels.iter().map(at).collect()))
    };
    series.children((chart.kind != ChartKind::Bar).then(|| value("c:smooth", "0")))
}

fn literal(tag: &'static str, values: Vec<Option<String>>) -> Element {
    let point = |(index, value): (usize, &Option<String>)| {
        Some(element("c:pt").set("idx", &index.to_string()).child(element("c:v").text(value.as_ref()?)))
    };
    element(tag)
        .child(value("c:ptCount", &values.len().to_string()))
        .children(values.iter().enumerate().filter_map(point))
}

fn axis(tag: &'static str, [id, side, other]: [&str; 3], title: &str) -> Element {
    let words = element("a:p").child(element("a:r").child(element("a:t").text(title)));
    let title = element("c:tx").child(element("c:rich").child(element("a:bodyPr")).child(words));
    element(tag).children([
        value("c:axId", id),
        element("c:scaling").child(value("c:orientation", "minMax")),
        value("c:delete", "0"),
        value("c:axPos", side),
        element("c:title").child(title).child(value("c:overlay", "0")),
        value("c:tickLblPos", "low"),
        value("c:crossAx", other),
    ])
}

fn value(tag: &'static str, value: &str) -> Element {
    element(tag).set("val", value)
}

fn namespaced(tag: &'static str) -> Element {
    element(tag)
        .set("xmlns:a", &format!("{SCHEMAS}/drawingml/2006/main"))
        .set("xmlns:c", &format!("{SCHEMAS}/drawingml/2006/chart"))
        .set("xmlns:r", &format!("{SCHEMAS}/officeDocument/2006/relationships"))
}
