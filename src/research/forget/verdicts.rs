//! A verdict's key is a hash of its sentence, so one that outlives its sentence can attach to no other.

use super::sieve::{Forget, Sieve};
use crate::{report::Check, research::VerdictsUpdate};

const BASIS_IS_GONE: &str = "What it was judged by was removed with a deleted document.";

impl Forget for VerdictsUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Checked(checks) => checks.iter_mut().for_each(|(_, check)| check.forget(sieve)),
            Self::Reopened(_) | Self::SignedOff(_, _) | Self::CorrectionRejected(_, _) | Self::SecondLook(_) => {}
        }
    }
}

impl Forget for Check {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { verdict: _, reason, judge: _, basis, correction, looked: _ } = self;
        sieve.written(reason);
        sieve.written(correction);
        let count = basis.len();
        basis.retain(|quote| sieve.keeps_quote(quote));
        if basis.len() < count {
            *self = Self { reason: BASIS_IS_GONE.to_owned(), basis: basis.clone(), ..Self::default() };
        }
    }
}
