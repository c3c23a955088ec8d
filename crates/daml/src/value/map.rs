//! A persistent AVL tree. Comparing keys may fail, or branch on symbols, which no library's map allows.

use super::Value;
use std::cmp::Ordering;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Map(Option<Rc<Node>>);

#[derive(Debug)]
struct Node {
    key: Value,
    value: Value,
    sides: [Map; 2],
    height: u8,
    len: u32,
}

impl Map {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.len as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn height(&self) -> u8 {
        self.0.as_ref().map_or(0, |node| node.height)
    }

    /// In the order of the keys.
    pub fn entries(&self) -> Vec<(&Value, &Value)> {
        let mut entries = Vec::with_capacity(self.len());
        self.collect(&mut entries);
        entries
    }

    fn collect<'m>(&'m self, entries: &mut Vec<(&'m Value, &'m Value)>) {
        let Some(node) = &self.0 else { return };
        node.sides[0].collect(entries);
        entries.push((&node.key, &node.value));
        node.sides[1].collect(entries);
    }

    pub fn from_sorted(entries: &[(Value, Value)]) -> Map {
        let (before, rest) = entries.split_at(entries.len() / 2);
        let Some(((key, value), after)) = rest.split_first() else { return Map::default() };
        Map::joined(key, value, [before, after].map(Map::from_sorted))
    }

    /// `compare` orders the wanted key against one of the map's.
    pub fn get<E>(&self, compare: &mut impl FnMut(&Value) -> Result<Ordering, E>) -> Result<Option<&Value>, E> {
        let Some(node) = &self.0 else { return Ok(None) };
        match compare(&node.key)? {
            Ordering::Equal => Ok(Some(&node.value)),
            order => node.sides[usize::from(order.is_gt())].get(compare),
        }
    }

    /// With no value, deletes the key.
    pub fn with<E>(
        &self,
        key: &Value,
        value: Option<&Value>,
        compare: &mut impl FnMut(&Value) -> Result<Ordering, E>,
    ) -> Result<Map, E> {
        let Some(node) = &self.0 else {
            return Ok(value.map(|value| Map::joined(key, value, Default::default())).unwrap_or_default());
        };
        Ok(match (compare(&node.key)?, value) {
            (Ordering::Equal, Some(value)) => Map::joined(key, value, node.sides.clone()),
            (Ordering::Equal, None) => match node.sides[1].without_first() {
                Some((first, rest)) => Map::balanced(first, 1, rest, &node.sides[0]),
                None => node.sides[0].clone(),
            },
            (order, _) => {
                let side = usize::from(order.is_gt());
                Map::balanced(node, side, node.sides[side].with(key, value, compare)?, &node.sides[1 - side])
            }
        })
    }

    fn without_first(&self) -> Option<(&Node, Map)> {
        let node = self.0.as_deref()?;
        Some(match node.sides[0].without_first() {
            Some((first, rest)) => (first, Map::balanced(node, 0, rest, &node.sides[1])),
            None => (node, node.sides[1].clone()),
        })
    }

    fn joined(key: &Value, value: &Value, sides: [Map; 2]) -> Map {
        let (height, len) = (1 + sides[0].height().max(sides[1].height()), 1 + sides[0].len() + sides[1].len());
        Map(Some(Node { key: key.clone(), value: value.clone(), sides, height, len: len as u32 }.into()))
    }

    /// The entry of `top`, with `near` on this side of it and `far` on the other.
    fn between(top: &Node, side: usize, near: Map, far: Map) -> Map {
        Map::joined(&top.key, &top.value, if side == 0 { [near, far] } else { [far, near] })
    }

    /// The same, where the two heights may differ by 2.
    fn balanced(top: &Node, side: usize, near: Map, far: &Map) -> Map {
        if far.height() > near.height() + 1 {
            return Map::balanced(top, 1 - side, far.clone(), &near);
        }
        let Some(tall) = near.0.as_deref().filter(|tall| tall.height > far.height() + 1) else {
            return Map::between(top, side, near, far.clone());
        };
        let (outer, inner) = (tall.sides[side].clone(), &tall.sides[1 - side]);
        match inner.0.as_deref().filter(|inner| inner.height > outer.height()) {
            Some(inner) => {
                let lowered = Map::between(top, side, inner.sides[1 - side].clone(), far.clone());
                Map::between(inner, side, Map::between(tall, side, outer, inner.sides[side].clone()), lowered)
            }
            None => Map::between(tall, side, outer, Map::between(top, side, inner.clone(), far.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};
    use std::collections::BTreeMap;

    fn int(value: &Value) -> i64 {
        if let Value::Int(number) = value { *number } else { unreachable!() }
    }

    #[test]
    fn it_agrees_with_the_standard_map_and_stays_shallow() {
        let (mut random, mut ours, mut theirs) = (SmallRng::seed_from_u64(1), Map::default(), BTreeMap::new());
        for step in 0..5000 {
            let key = if step < 500 { step } else { random.random_range(0..600) };
            let value = (step < 500 || random.random_bool(0.5)).then_some(Value::Int(step));
            ours = ours.with(&Value::Int(key), value.as_ref(), &mut |other| Ok::<_, ()>(key.cmp(&int(other)))).unwrap();
            _ = if value.is_some() { theirs.insert(key, step) } else { theirs.remove(&key) };
            assert!(ours.entries().into_iter().map(|(key, value)| (int(key), int(value))).eq(theirs.clone()));
            assert!(f64::from(ours.height()) <= 1.45 * (ours.len() as f64 + 2.0).log2());
        }
    }
}
