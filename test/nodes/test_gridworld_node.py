from itertools import islice

from inquire_ros.tasks.gridworld_env import GridworldEnv, expert_trajectories


def test_it_shows_the_trajectories_of_its_seed_once(graph):
    from inquire_ros import msg, srv
    from inquire_ros.nodes.client import call
    from inquire_ros.nodes.messages import observations_from_message, seconds
    from inquire_ros.nodes.runtime import DEEP, LATCHED

    graph.start("gridworld", seed=3, confounders=2)
    statuses = graph.listen(msg.CellStatus, "sim/status", LATCHED)
    start = graph.node.create_client(srv.StartCell, "sim/start")
    for _ in range(2):
        call(graph.node, start, srv.StartCell.Request(for_expert=3))
    heard = graph.listen(msg.Observations, "observations", DEEP)
    graph.until(lambda: len(heard) >= 30 and statuses and statuses[-1].watched >= 3)

    walks = islice(expert_trajectories(GridworldEnv(3, 2), 3), 3)
    frames = [frame for walk in walks for _, _, frame in walk]
    assert list(map(observations_from_message, heard)) == frames
    assert not statuses[-1].expert_working
    assert seconds(statuses[-1].header.stamp) == frames[-1].stamp
