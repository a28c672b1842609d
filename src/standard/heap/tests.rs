//! The heap against a model that never frees, and the pacer against its equation.

use super::{Heap, Roots, View};
use crate::standard::Options;
use crate::standard::value::Value;

/// Any request makes the nursery of a small heap tiny.
fn heap_with(space_overhead: u32) -> Heap {
    Heap::new(Options { space_overhead: Some(space_overhead), ..Options::default() })
}

fn collect_if_due(heap: &mut Heap, stack: &[Value]) {
    if heap.is_due() {
        let roots = Roots { stack, unchanged: 0, others: &[], stack_bytes: size_of_val(stack) };
        heap.collect(&roots).unwrap();
    }
}

fn fields(heap: &Heap, object: Value) -> &[Value] {
    match heap.view(object) {
        View::Vector(fields) | View::Record(_, fields) => fields,
        _ => heap.pair_fields(object).expect("a live object was overwritten"),
    }
}

/// An object's first field is its number in the model, which lists the numbers of its other fields.
fn assert_matches_model(heap: &Heap, roots: &[Value], model: &[Vec<usize>]) {
    let number = |object| fields(heap, object)[0].as_fixnum().unwrap() as usize;
    let (mut seen, mut pending) = (vec![false; model.len()], roots.to_vec());
    while let Some(object) = pending.pop() {
        if !std::mem::replace(&mut seen[number(object)], true) {
            let children = &fields(heap, object)[1..];
            let numbers: Vec<_> = children.iter().map(|&child| number(child)).collect();
            assert_eq!(numbers, model[number(object)]);
            pending.extend(children);
        }
    }
}

#[test]
fn random_mutation_loses_nothing() {
    for (seed, overhead) in [(1, 10), (2, 100), (3, 1000)] {
        let (mut random, mut heap) = (fastrand::Rng::with_seed(seed), heap_with(overhead));
        let first = heap.vector(&[Value::count(0)]);
        let (mut roots, mut numbers, mut model) = ([first; 24], [0; 24], vec![Vec::new()]);
        for step in 0..60_000 {
            let (here, there) = (random.usize(..roots.len()), random.usize(..roots.len()));
            let field = random.choice(0..model[numbers[there]].len());
            match (random.u8(..4), field) {
                (0, Some(field)) => {
                    heap.store(roots[there], 1 + field, roots[here]);
                    model[numbers[there]][field] = numbers[here];
                }
                (1, Some(field)) => {
                    roots[here] = fields(&heap, roots[there])[1 + field];
                    numbers[here] = model[numbers[there]][field];
                }
                _ => {
                    let count =
                        random.choice([0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 5, 20]).unwrap();
                    let chosen: Vec<_> = (0..count).map(|_| random.usize(..roots.len())).collect();
                    let mut items = vec![Value::count(model.len())];
                    items.extend(chosen.iter().map(|&root| roots[root]));
                    model.push(chosen.iter().map(|&root| numbers[root]).collect());
                    numbers[here] = model.len() - 1;
                    roots[here] = match items[..] {
                        [car, cdr] => heap.cons(car, cdr),
                        _ => heap.vector(&items),
                    };
                }
            }
            heap.string("garbage");
            collect_if_due(&mut heap, &roots);
            if step % 200 == 0 {
                assert_matches_model(&heap, &roots, &model);
            }
        }
        assert!(heap.statistics().major_collections > 10, "{:?}", heap.statistics());
    }
}

#[test]
fn the_overhead_follows_the_request_for_cells_and_for_blobs() {
    let makers: [fn(&mut Heap) -> Value; 2] =
        [|heap| heap.list(&[Value::NULL; 40], Value::NULL), |heap| heap.bytevector(vec![0; 1000])];
    for (make, requested) in makers.into_iter().flat_map(|make| [30, 100, 200].map(|o| (make, o))) {
        let mut heap = heap_with(requested);
        let slots = heap.filled_vector(200, Value::NULL);
        for turn in 0..10_000 {
            let entry = make(&mut heap);
            heap.store(slots, turn % 200, entry);
            collect_if_due(&mut heap, &[slots]);
        }
        let ratio = heap.statistics().measured_overhead.unwrap() / f64::from(requested);
        assert!((0.8..1.2).contains(&ratio), "{ratio} of the {requested}% requested");
    }
}

#[test]
fn garbage_does_not_count_against_the_limit() {
    let mut heap = Heap::new(Options { max_heap: 1 << 20, ..Options::default() });
    let mut kept = Vec::new();
    let mut allocate = |kept: &mut Vec<Value>| {
        heap.reserve(400_000, 1)?;
        kept.push(heap.bytevector(vec![0; 400_000]));
        heap.collect(&Roots { stack: kept, unchanged: 0, others: &[], stack_bytes: 0 })
    };
    for _ in 0..20 {
        kept.truncate(1);
        assert!(allocate(&mut kept).is_ok());
    }
    assert!(allocate(&mut kept).is_err());
}
