//! Summaries of a series of measurements.

pub struct Series(Vec<f64>);

impl FromIterator<f64> for Series {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sorted = Vec::from_iter(values);
        sorted.sort_by(f64::total_cmp);
        Self(sorted)
    }
}

impl Series {
    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// Interpolates between ranks. NaN for an empty series.
    pub fn quantile(&self, share: f64) -> f64 {
        let Some(last) = self.0.len().checked_sub(1) else { return f64::NAN };
        let rank = share * last as f64;
        let (below, above) = (self.0[rank.floor() as usize], self.0[rank.ceil() as usize]);
        below + (above - below) * rank.fract()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate_between_sorted_values() {
        let series = Series::from_iter([9.0, 1.0, 5.0, 3.0]);
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|share| series.quantile(share)), [1.0, 2.5, 4.0, 9.0]);
    }
}
