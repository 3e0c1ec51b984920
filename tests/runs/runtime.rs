//! The graph runtime by itself, on a toy graph that knows nothing of research.

use std::{cell::Cell, rc::Rc};

use footnote::{
    graph::{Flow, FlowKey, Halt, Rest, Run, Standing, Task, fan_out},
    ports::Pending,
};
use futures::{FutureExt, StreamExt, stream};
use serde::{Deserialize, Serialize};

use crate::support::World;

struct Toy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Node {
    Ask,
    Spread,
    Square,
    Spin,
    Trespass,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Key {
    Before,
    After,
}

impl FlowKey for Key {}

struct Bench {
    world: World,
    running: Cell<usize>,
    most_running: Cell<usize>,
    failing: Cell<Option<usize>>,
    squared: Cell<usize>,
}

impl Flow for Toy {
    type State = Vec<usize>;
    type Update = usize;
    type Node = Node;
    type Key = Key;
    type Gate = ();
    type Answer = Node;
    type Pause = usize;
    type Context = Bench;

    const START: Node = Node::Ask;
    const EDGES: &[(Node, Node)] =
        &[(Node::Ask, Node::Spread), (Node::Ask, Node::Spin), (Node::Spin, Node::Spin), (Node::Ask, Node::Trespass)];
    const STEP_LIMIT: usize = 10;

    fn reduce(state: &mut Vec<usize>, update: &usize) {
        state.push(*update);
    }

    fn may_emit(node: Node, _: &usize) -> bool {
        node == Node::Square
    }

    fn run(node: Node, task: Task<Self>) -> Pending<'static, Result<Option<Node>, Halt<Self>>> {
        async move {
            let (bench, index) = (task.context(), task.branch_index());
            match node {
                Node::Ask => return task.gate(()).map(Some),
                Node::Spin => return Ok(Some(Node::Spin)),
                Node::Trespass => task.emit(Key::After, 7_usize),
                Node::Spread => {
                    let branches = stream::iter(0..task.state()[0]).map(|index| task.branch(index));
                    fan_out(branches.map(|branch| async move { branch.walk(Node::Square).await }), 3).await?;
                }
                Node::Square => {
                    bench.running.set(bench.running.get() + 1);
                    bench.most_running.set(bench.most_running.get().max(bench.running.get()));
                    bench.world.sleep(1_000 - 70 * index as u64).await;
                    bench.running.set(bench.running.get() - 1);
                    if bench.failing.get() == Some(index) {
                        return Err(Halt::pause(index));
                    }
                    bench.squared.set(bench.squared.get() + 1);
                    // Out of order, and with names that would sort the other way.
                    task.emit(Key::After, index * index);
                    task.emit(Key::Before, index);
                }
            }
            Ok(None)
        }
        .boxed_local()
    }
}

fn answered(route: Node, failing: Option<usize>) -> (Rc<Run<Toy>>, Rc<Bench>) {
    let world = World::new(1);
    let (running, most_running, squared) = Default::default();
    let bench = Rc::new(Bench { world: world.clone(), running, most_running, failing: Cell::new(failing), squared });
    let run = Run::<Toy>::create(&world.ports(), "toy");
    run.input(12_usize);
    world.run(run.drive(bench.clone()));
    let opening = run.log().open_gates()[0].0.clone();
    assert!(run.answer(&opening, route) && !run.answer(&opening, route));
    world.run(run.drive(bench.clone()));
    (run, bench)
}

#[test]
fn a_fan_out_is_sized_at_run_time_capped_and_folded_in_path_order() {
    let (run, bench) = answered(Node::Spread, None);
    assert_eq!(run.state()[1..], (0..12).flat_map(|index| [index, index * index]).collect::<Vec<_>>());
    assert!(matches!(run.log().standing(), Standing::Ended) && bench.most_running.get() == 3);
}

#[test]
fn a_failed_branch_lets_the_others_finish_and_is_the_only_one_redone() {
    let (run, bench) = answered(Node::Spread, Some(1));
    assert!(matches!(run.log().standing(), Standing::Resting(Rest::Paused(1))) && bench.squared.get() == 11);
    bench.failing.set(None);
    let run = bench.world.run(Run::<Toy>::load(&bench.world.ports(), "toy")).unwrap();
    run.resume();
    bench.world.run(run.drive(bench.clone()));
    assert_eq!((run.state()[..7].to_vec(), bench.squared.get()), (vec![12, 0, 0, 1, 1, 2, 4], 12));
}

#[test]
fn a_loop_meets_the_step_limit_and_a_route_must_be_an_edge() {
    assert!(matches!(answered(Node::Spin, None).0.log().standing(), Standing::Resting(Rest::StepLimit)));
    assert!(matches!(answered(Node::Square, None).0.log().standing(), Standing::Resting(Rest::NoSuchRoute)));
}

#[test]
fn a_node_that_emits_what_is_not_its_own_changes_nothing_and_is_stopped() {
    let (run, _) = answered(Node::Trespass, None);
    assert!(matches!(run.log().standing(), Standing::Resting(Rest::NoSuchRoute)));
    assert_eq!(*run.state(), [12]);
}
