//! The arithmetic between the matrix products, in place and in a form that compiles to SIMD.
//!
//! candle's own versions are scalar in WebAssembly, and each makes a new tensor.

use candle_core::{CpuStorage, D, InplaceOp1, Layout, Result, Tensor, bail};

/// Changes each row of a tensor that nothing else refers to.
pub fn in_rows(tensor: Tensor, change: impl Fn(usize, &mut [f32])) -> Result<Tensor> {
    tensor.inplace_op1(&Rows { width: tensor.dim(D::Minus1)?, change })?;
    Ok(tensor)
}

struct Rows<F> {
    width: usize,
    change: F,
}

impl<F: Fn(usize, &mut [f32])> InplaceOp1 for Rows<F> {
    fn name(&self) -> &'static str {
        "rows"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
        let (CpuStorage::F32(values), Some((start, end))) = (storage, layout.contiguous_offsets()) else {
            bail!("only a contiguous tensor of f32 is changed in place")
        };
        let rows = values.get_mut(start..end).unwrap_or_default().chunks_exact_mut(self.width);
        rows.enumerate().for_each(|(number, row)| (self.change)(number, row));
        Ok(())
    }
}

#[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
pub fn add(row: &mut [f32], other: &[f32]) {
    row.iter_mut().zip(other).for_each(|(value, other)| *value += other);
}

/// With the error function as in Abramowitz and Stegun, 7.1.28, which is within 3e-7.
#[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
pub fn gelu(row: &mut [f32]) {
    const SERIES: [f32; 7] = [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
    for value in row {
        let size = value.abs();
        let base = polynomial(SERIES, size * std::f32::consts::FRAC_1_SQRT_2);
        *value = 0.5 * (*value + size - size / squared::<4>(base));
    }
}

#[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
pub fn softmax(row: &mut [f32], scale: f32) {
    const TAYLOR: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    /// A weight below e to this power counts for nothing beside 1.
    const LEAST: f32 = -24.0;
    let most = row.iter().fold(f32::MIN, |most, value| if *value > most { *value } else { most });
    for value in row.iter_mut() {
        let power = (*value - most) * scale;
        *value = squared::<5>(polynomial(TAYLOR, if power < LEAST { LEAST } else { power } / 32.0));
    }
    let share = sum(row, |value| value).recip();
    row.iter_mut().for_each(|value| *value *= share);
}

#[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
pub fn normalise(row: &mut [f32], weights: &[f32], epsilon: f32) {
    let mean = sum(row, |value| value) / row.len() as f32;
    let variance = sum(row, |value| (value - mean) * (value - mean)) / row.len() as f32;
    let scale = (variance + epsilon).sqrt().recip();
    row.iter_mut().zip(weights).for_each(|(value, weight)| *value = (*value - mean) * scale * weight);
}

/// The highest power's coefficient comes first.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: [f32; N], at: f32) -> f32 {
    coefficients.into_iter().reduce(|total, coefficient| total * at + coefficient).unwrap_or_default()
}

#[inline(always)]
fn squared<const TIMES: usize>(value: f32) -> f32 {
    (0..TIMES).fold(value, |value, _| value * value)
}

/// In lanes, since the compiler may not reorder a sum by itself.
#[inline(always)]
fn sum(row: &[f32], of: impl Fn(f32) -> f32) -> f32 {
    let (chunks, rest) = row.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, value)| *lane += of(*value));
    }
    lanes.into_iter().chain(rest.iter().map(|value| of(*value))).sum()
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    fn assert_close(ours: &[f32], exact: &[f32], within: f32) {
        assert_eq!(ours.len(), exact.len());
        ours.iter().zip(exact).for_each(|(ours, exact)| assert!((ours - exact).abs() < within, "{ours} for {exact}"));
    }

    #[test]
    fn gelu_is_candles_from_far_below_zero_to_far_above() {
        let mut row: Vec<f32> = (-900..900).map(|step| step as f32 / 100.0).chain([-1e4, 1e4]).collect();
        let exact = Tensor::new(row.as_slice(), &Device::Cpu).unwrap().gelu_erf().unwrap().to_vec1().unwrap();
        gelu(&mut row);
        assert_close(&row, &exact, 5e-6);
    }

    #[test]
    fn softmax_is_exact_with_scores_far_apart() {
        let mut row = [3.0, -500.0, 41.0, 40.5, 38.0, 0.0, 30.0, 39.9, -2.0, 41.0, 12.0];
        let powers = row.map(|value: f32| ((value - 41.0) * 0.5).exp());
        softmax(&mut row, 0.5);
        assert_close(&row, &powers.map(|power| power / powers.iter().sum::<f32>()), 2e-6);
    }
}
