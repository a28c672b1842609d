//! Tabulates requested against measured space overhead: `cargo bench --bench overhead`.

mod common;

const WORKLOADS: [&str; 3] = ["memory-pairs", "memory-large", "memory-cycles"];
const REQUESTS: [u32; 6] = [30, 50, 80, 100, 150, 200];

fn main() {
    println!("| Workload | Requested | Measured | Peak heap | Longest pause | Time |");
    println!("|---|--:|--:|--:|--:|--:|");
    for workload in WORKLOADS {
        for request in REQUESTS.map(Some).into_iter().chain([None]) {
            let mut command = common::absint_run(workload);
            command
                .arg("--stats")
                .args(request.map(|percent| format!("--space-overhead={percent}")));
            let (output, seconds) = common::fastest(&mut command, 3).expect("absint is built");
            let statistics = String::from_utf8_lossy(&output.stderr);
            let row = |name| {
                let rest = statistics.lines().find_map(|line| line.strip_prefix(name));
                rest.expect("`--stats` has this row").trim()
            };
            println!(
                "| {workload} | {} | {} | {} | {} | {seconds:.2} s |",
                request.map_or("none".into(), |percent| format!("{percent}%")),
                row("space overhead").split(" measured").next().unwrap_or_default(),
                row("peak heap"),
                row("longest pause"),
            );
        }
    }
}
