//! BERT and DeBERTa-v3 as classifiers of a pair of texts.
//!
//! candle-transformers has both, but pads each batch, runs the last layer on tokens that nothing reads, and works out
//! DeBERTa's distances again for every text.

use candle_core::{Device, Result, Tensor, safetensors::BufferedSafetensors};
use tokenizers::Encoding;

use crate::{
    attention::Attention,
    kernels::gelu,
    layers::{Linear, Norm, Weights},
};

pub const MOST_TOKENS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Bert,
    Deberta,
}

pub struct Model {
    family: Family,
    weights: Weights,
    embeddings: Norm,
    layers: Vec<Layer>,
    pooler: Linear,
    classifier: Linear,
}

struct Layer {
    attention: Attention,
    attended: (Linear, Norm),
    widened: Linear,
    output: (Linear, Norm),
}

impl Model {
    pub fn load(file: Vec<u8>) -> Result<Self> {
        let weights = Weights(BufferedSafetensors::new(file)?);
        let (family, name, pooler, epsilon) = match weights.has("bert.pooler.dense.bias") {
            true => (Family::Bert, "bert", "bert.pooler.dense", 1e-12),
            false => (Family::Deberta, "deberta", "pooler.dense", 1e-7),
        };
        let norm = |part: &str| weights.norm(&format!("{part}.LayerNorm"), epsilon);
        let distances = match family {
            Family::Bert => None,
            Family::Deberta => {
                Some(norm("deberta.encoder")?.apply(weights.tensor("deberta.encoder.rel_embeddings.weight")?)?)
            }
        };
        let closing = |part: String| Result::Ok((weights.linear(&format!("{part}.dense"))?, norm(&part)?));
        let layer = |layer: String| {
            Ok(Layer {
                attention: Attention::load(&weights, &format!("{layer}.attention.self"), distances.as_ref())?,
                attended: closing(format!("{layer}.attention.output"))?,
                widened: weights.linear(&format!("{layer}.intermediate.dense"))?,
                output: closing(format!("{layer}.output"))?,
            })
        };
        let names = (0..).map(|number| format!("{name}.encoder.layer.{number}"));
        let names = names.take_while(|layer| weights.has(&format!("{layer}.output.dense.bias")));
        Ok(Self {
            family,
            embeddings: norm(&format!("{name}.embeddings"))?,
            layers: names.map(layer).collect::<Result<_>>()?,
            pooler: weights.linear(pooler)?,
            classifier: weights.linear("classifier")?,
            weights,
        })
    }

    pub fn logits(&self, texts: &[Encoding]) -> Result<Vec<Vec<f32>>> {
        let lengths: Vec<usize> = texts.iter().map(Encoding::len).collect();
        let starts = lengths.iter().scan(0, |next, length| Some(std::mem::replace(next, *next + *length as u32)));
        let starts = Tensor::from_iter(starts, &Device::Cpu)?;
        let mut tokens = self.embeddings.apply(self.embed(texts)?)?;
        for (number, layer) in (1..).zip(&self.layers) {
            // The classifier reads only the first token of each text.
            let asking = if number == self.layers.len() { tokens.index_select(&starts, 0)? } else { tokens.clone() };
            tokens = layer.apply(&asking, &tokens, &lengths)?;
        }
        let pooled = match self.family {
            Family::Bert => self.pooler.apply(&tokens)?.tanh()?,
            Family::Deberta => self.pooler.apply_with(&tokens, activate)?,
        };
        self.classifier.apply(&pooled)?.to_vec2()
    }

    fn embed(&self, texts: &[Encoding]) -> Result<Tensor> {
        let rows = |table: &str, numbers: &dyn Fn(&Encoding) -> Vec<u32>| {
            self.weights.rows(table, &texts.iter().flat_map(numbers).collect::<Vec<_>>())
        };
        let words = |table| rows(table, &|text| text.get_ids().to_vec());
        match self.family {
            Family::Deberta => words("deberta.embeddings.word_embeddings.weight"),
            Family::Bert => {
                words("bert.embeddings.word_embeddings.weight")?
                    + rows("bert.embeddings.token_type_embeddings.weight", &|text| text.get_type_ids().to_vec())?
                    + rows("bert.embeddings.position_embeddings.weight", &|text| (0..text.len() as u32).collect())?
            }
        }
    }
}

impl Layer {
    fn apply(&self, asking: &Tensor, tokens: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let close =
            |(linear, norm): &(Linear, Norm), input, residual: &Tensor| norm.apply((linear.apply(&input)? + residual)?);
        let attended = close(&self.attended, self.attention.apply(asking, tokens, lengths)?, asking)?;
        close(&self.output, self.widened.apply_with(&attended, activate)?, &attended)
    }
}

/// A function that is compiled for SIMD cannot itself be passed as a closure.
fn activate(row: &mut [f32]) {
    gelu(row);
}
