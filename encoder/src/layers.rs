//! The weights of a model, and the plain layers made from them.

use candle_core::{DType, Device, Result, Tensor, safetensors::BufferedSafetensors};

use crate::kernels::{add, in_rows, normalise};

pub struct Weights(pub BufferedSafetensors);

impl Weights {
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_ok()
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        self.0.load(name, &Device::Cpu)?.to_dtype(DType::F32)
    }

    /// Some rows of a table. The table stays in the file, since a vocabulary's is most of a model's size.
    pub fn rows(&self, name: &str, numbers: &[u32]) -> Result<Tensor> {
        let table = self.0.get(name)?;
        let (dtype, width) = (DType::try_from(table.dtype())?, table.shape().last().copied().unwrap_or(1));
        let row = |number: &u32| table.data().chunks_exact(width * dtype.size_in_bytes()).nth(*number as usize);
        let bytes = numbers.iter().filter_map(row).collect::<Vec<_>>().concat();
        Tensor::from_raw_buffer(&bytes, dtype, &[bytes.len() / dtype.size_in_bytes()], &Device::Cpu)?
            .reshape((numbers.len(), width))?
            .to_dtype(DType::F32)
    }

    pub fn linear(&self, name: &str) -> Result<Linear> {
        Ok(Linear { weight: self.tensor(&format!("{name}.weight"))?.t()?, bias: self.vector(name, "bias")? })
    }

    pub fn norm(&self, name: &str, epsilon: f32) -> Result<Norm> {
        Ok(Norm { weights: self.vector(name, "weight")?, bias: self.vector(name, "bias")?, epsilon })
    }

    fn vector(&self, layer: &str, part: &str) -> Result<Vec<f32>> {
        self.tensor(&format!("{layer}.{part}"))?.to_vec1()
    }
}

pub struct Linear {
    weight: Tensor,
    bias: Vec<f32>,
}

impl Linear {
    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        self.apply_with(input, |_| {})
    }

    pub fn apply_with(&self, input: &Tensor, activation: impl Fn(&mut [f32])) -> Result<Tensor> {
        in_rows(input.matmul(&self.weight)?, |_, row| {
            add(row, &self.bias);
            activation(row);
        })
    }
}

pub struct Norm {
    weights: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn apply(&self, input: Tensor) -> Result<Tensor> {
        in_rows(input, |_, row| {
            normalise(row, &self.weights, self.epsilon);
            add(row, &self.bias);
        })
    }
}
