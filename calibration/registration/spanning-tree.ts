import { compose, IDENTITY, invert, type Rigid } from '../../shared/math/rigid.js';
import { maxBy } from '../../shared/math/statistics.js';

export interface PoseEdge<Node> {
  first: Node;
  second: Node;
  firstFromSecond: Rigid;
  weight: number;
}

export interface PoseTree<Node> {
  /** `rootFromNode` for every node that the edges connect to the root. */
  poses: Map<Node, Rigid>;
  edges: PoseEdge<Node>[];
}

/** Chains transforms outwards from `root` along the maximum spanning tree (Prim's algorithm). */
export function chainPoses<Node>(root: Node, edges: PoseEdge<Node>[]): PoseTree<Node> {
  const tree: PoseTree<Node> = { poses: new Map([[root, IDENTITY]]), edges: [] };
  const { poses } = tree;
  for (;;) {
    const frontier = edges.filter(({ first, second }) => poses.has(first) !== poses.has(second));
    const edge = maxBy(frontier, ({ weight }) => weight);
    if (!edge) return tree;
    const rootFromFirst = poses.get(edge.first);
    const rootFromSecond = poses.get(edge.second);
    if (rootFromFirst) poses.set(edge.second, compose(rootFromFirst, edge.firstFromSecond));
    if (rootFromSecond) poses.set(edge.first, compose(rootFromSecond, invert(edge.firstFromSecond)));
    tree.edges.push(edge);
  }
}
