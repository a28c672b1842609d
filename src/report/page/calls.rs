//! The residual call graph, as a picture.

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use rustc_hash::FxHashMap;

use crate::claims::ProcedureSummary;
use crate::report::visible::visible;

/// Beyond this a picture is a tangle, and slow to lay out. The table still lists every call.
const MOST_CALLS: usize = 60;
const CHARACTER_WIDTH: f64 = 8.6;

pub fn graph(procedures: &[ProcedureSummary]) -> Option<String> {
    let calls: usize = procedures.iter().map(|procedure| procedure.calls.len()).sum();
    if calls == 0 || calls.max(procedures.len()) > MOST_CALLS {
        return None;
    }
    let (mut graph, mut nodes) = (VisualGraph::new(Orientation::TopToBottom), FxHashMap::default());
    for procedure in procedures {
        let name = visible(&procedure.name);
        let size = Point::new(name.chars().count() as f64 * CHARACTER_WIDTH + 24.0, 32.0);
        let node = Element::create(
            ShapeKind::new_box(&name),
            StyleAttr::simple(),
            Orientation::LeftToRight,
            size,
        );
        nodes.insert(&procedure.name, graph.add_node(node));
    }
    for procedure in procedures {
        for callee in procedure.calls.iter().filter_map(|callee| nodes.get(callee)) {
            graph.add_edge(Arrow::simple(""), nodes[&procedure.name], *callee);
        }
    }
    let mut writer = SVGWriter::new();
    graph.do_it(false, false, false, &mut writer);
    let picture = writer.finalize();
    Some(picture[picture.find("<svg")?..].to_owned())
}
