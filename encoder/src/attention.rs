//! Self-attention over texts that lie end to end, so that none is padded.

use candle_core::{Result, Tensor};

use crate::{
    kernels::{in_rows, softmax},
    layers::{Linear, Weights},
};

const HEADS: usize = 12;
/// DeBERTa tells distances apart up to half of this, and by their logarithm beyond.
const BUCKETS: usize = 256;

pub struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    distances: Option<Distances>,
}

/// DeBERTa's queries and keys for each distance between two tokens. They are the same for every text.
struct Distances {
    queries: Tensor,
    keys: Tensor,
}

impl Attention {
    /// `distances` are DeBERTa's embeddings of relative positions.
    pub fn load(weights: &Weights, name: &str, distances: Option<&Tensor>) -> Result<Self> {
        let suffix = if distances.is_some() { "_proj" } else { "" };
        let linear = |part: &str| weights.linear(&format!("{name}.{part}{suffix}"));
        let (query, key, value) = (linear("query")?, linear("key")?, linear("value")?);
        let distances = match distances {
            Some(all) => Some(Distances { queries: by_head(query.apply(all)?)?, keys: by_head(key.apply(all)?)? }),
            None => None,
        };
        Ok(Self { query, key, value, distances })
    }

    /// `asking` holds every token of `tokens`, or only the first of each text.
    pub fn apply(&self, asking: &Tensor, tokens: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let queries = by_head(self.query.apply(asking)?)?;
        let (keys, values) = (by_head(self.key.apply(tokens)?)?, by_head(self.value.apply(tokens)?)?);
        let asks_all = asking.dim(0)? == tokens.dim(0)?;
        let (mut start, mut outputs) = (0, Vec::new());
        for (text, &length) in lengths.iter().enumerate() {
            let (first, count) = if asks_all { (start, length) } else { (text, 1) };
            let weights = self.weights(&queries.narrow(1, first, count)?, &keys.narrow(1, start, length)?)?;
            outputs.push(weights.matmul(&values.narrow(1, start, length)?)?.transpose(0, 1)?.flatten_from(1)?);
            start += length;
        }
        Tensor::cat(&outputs, 0)
    }

    fn weights(&self, queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
        let (mut scores, mut terms) = (queries.matmul(&keys.t()?)?, 1);
        if let Some(distances) = &self.distances {
            (scores, terms) = (distances.add_to(scores, queries, keys)?, 3);
        }
        let scale = ((terms * keys.dim(2)?) as f32).sqrt().recip();
        in_rows(scores, |_, row| softmax(row, scale))
    }
}

impl Distances {
    fn add_to(&self, scores: Tensor, queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
        let (asking, length) = (queries.dim(1)?, keys.dim(1)?);
        let buckets: Vec<usize> = (0..length).map(bucket).collect();
        let reach = buckets.last().copied().unwrap_or_default();
        let width = 2 * reach + 1;
        let against = |tokens: &Tensor, all: &Tensor| {
            tokens.matmul(&all.narrow(1, BUCKETS - reach, width)?.t()?)?.flatten_all()?.to_vec1::<f32>()
        };
        let (of_queries, of_keys) = (against(queries, &self.keys)?, against(keys, &self.queries)?);
        let at = |table: &[f32], row: usize, column: usize| table.get(row * width + column).copied().unwrap_or(0.0);
        in_rows(scores, |number, row| {
            let (head, query) = (number / asking, number % asking);
            for (key, score) in row.iter_mut().enumerate() {
                let bucket = buckets.get(query.abs_diff(key)).copied().unwrap_or_default();
                let column = if query > key { reach + bucket } else { reach - bucket };
                *score += at(&of_queries, number, column) + at(&of_keys, head * length + key, column);
            }
        })
    }
}

fn bucket(distance: usize) -> usize {
    let (exact, longest) = (BUCKETS / 2, 2 * BUCKETS - 1);
    if distance <= exact {
        return distance;
    }
    let share = (distance as f32 / exact as f32).ln() / (longest as f32 / exact as f32).ln();
    exact + (share * (exact - 1) as f32).ceil() as usize
}

/// From tokens by width to heads by tokens by a head's width, with no copy.
fn by_head(tokens: Tensor) -> Result<Tensor> {
    tokens.reshape((tokens.dim(0)?, HEADS, ()))?.transpose(0, 1)
}
