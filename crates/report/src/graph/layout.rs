//! Places boxes in rows so that edges run downward, loops aside. It takes close to linear time.

const COLUMN_GAP: usize = 28;
pub(super) const ROW_GAP: usize = 44;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rectangle {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rectangle {
    pub fn centre(self) -> usize {
        self.x + self.width / 2
    }

    pub fn right(self) -> usize {
        self.x + self.width
    }

    pub fn bottom(self) -> usize {
        self.y + self.height
    }
}

/// Sets each box's `x` and `y`. `edges` are pairs of indices into `boxes`.
pub(super) fn place(boxes: &mut [Rectangle], edges: &[(usize, usize)]) {
    let order = downward_order(boxes.len(), edges);
    let mut position = vec![0; boxes.len()];
    for (index, &node) in order.iter().enumerate() {
        position[node] = index;
    }
    let mut parents = vec![Vec::new(); boxes.len()];
    for &(from, to) in edges.iter().filter(|&&(from, to)| position[from] < position[to]) {
        parents[to].push(from);
    }

    let mut rank = vec![0; boxes.len()];
    let mut rows: Vec<Vec<usize>> = Vec::new();
    for node in order {
        rank[node] = parents[node].iter().map(|&parent| rank[parent] + 1).max().unwrap_or(0);
        rows.resize(rows.len().max(rank[node] + 1), Vec::new());
        rows[rank[node]].push(node);
    }

    let mut top = 0;
    for row in rows {
        let under_parents =
            |node: usize| parents[node].iter().map(|&parent| boxes[parent].centre()).sum::<usize>() / parents[node].len().max(1);
        let mut wishes: Vec<_> = row.iter().map(|&node| (under_parents(node), node)).collect();
        wishes.sort_unstable();
        let mut left = 0;
        for &(wish, node) in &wishes {
            // Siblings share the room under their parent, or a chain of branches would drift to the right.
            let siblings = wishes.iter().filter(|(other, _)| *other == wish);
            let span: usize = siblings.map(|&(_, sibling)| boxes[sibling].width + COLUMN_GAP).sum();
            boxes[node].x = wish.saturating_sub((span - COLUMN_GAP) / 2).max(left);
            boxes[node].y = top;
            left = boxes[node].right() + COLUMN_GAP;
        }
        top += row.iter().map(|&node| boxes[node].height).max().unwrap_or(0) + ROW_GAP;
    }
}

/// Reverse postorder, in which only the edges that close a loop point backward.
fn downward_order(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut unvisited_children = vec![Vec::new(); count];
    for &(from, to) in edges {
        unvisited_children[from].push(to);
    }
    let (mut seen, mut order) = (vec![false; count], Vec::new());
    for root in 0..count {
        let mut path = Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then_some(root));
        while let Some(&node) = path.last() {
            match unvisited_children[node].pop() {
                Some(child) => path.extend((!std::mem::replace(&mut seen[child], true)).then_some(child)),
                None => order.extend(path.pop()),
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_with_a_branch_runs_downward_without_overlap() {
        let mut boxes = [60, 200, 90, 130, 40].map(|width| Rectangle { width, height: width / 2, ..Rectangle::default() });
        let forward = [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4)];
        place(&mut boxes, &[&forward[..], &[(4, 1), (2, 2)]].concat());
        assert!(forward.iter().all(|&(from, to)| boxes[from].bottom() < boxes[to].y));
        assert_eq!(boxes[2].y, boxes[3].y);
        assert!(boxes[2].right() < boxes[3].x);
    }
}
