//! Gives training the very reader, front end, split and detector that the product runs.

mod align;

#[pyo3::pymodule]
mod _native {
    use std::fs::File;
    use std::io::Cursor;
    use std::path::PathBuf;
    use std::time::Duration;

    use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use sayso_audio::{Error, Reader, SampleRate, Sound, Source, opus, speech};
    use sayso_campaign::Split;
    use sayso_kws::{BANDS, Classes, Detector, FrontEnd, Pool};

    use crate::align::State;

    fn decode(source: impl Source + 'static) -> Result<Vec<f32>, Error> {
        Ok(Reader::open(source, SampleRate::SPEECH)?.read_all(Duration::MAX)?.samples)
    }

    fn value_error(error: impl ToString) -> PyErr {
        PyValueError::new_err(error.to_string())
    }

    #[pyfunction]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyArray1<f32>>> {
        let samples = py.detach(|| decode(File::open(&path)?));
        let samples = samples.map_err(|error| value_error(format!("{}: {error}", path.display())))?;
        Ok(PyArray1::from_vec(py, samples))
    }

    #[pyfunction]
    fn through_opus<'py>(samples: PyReadonlyArray1<'py, f32>, bit_rate: i32) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let sound = Sound { rate: SampleRate::SPEECH, samples: samples.to_vec()? };
        let decoded = samples.py().detach(|| decode(Cursor::new(opus::encode(&sound, bit_rate))));
        Ok(PyArray1::from_vec(samples.py(), decoded.map_err(value_error)?))
    }

    #[pyfunction]
    fn speech_span(samples: PyReadonlyArray1<f32>) -> PyResult<Option<(usize, usize)>> {
        let sound = Sound { rate: SampleRate::SPEECH, samples: samples.to_vec()? };
        Ok(speech::span(&sound).map(|span| (span.start, span.end)))
    }

    #[pyfunction]
    fn align(scores: PyReadonlyArray2<f32>, states: Vec<(usize, bool)>) -> PyResult<Option<Vec<usize>>> {
        let rows: Vec<&[f32]> = scores.as_slice()?.chunks(scores.as_array().ncols()).collect();
        let states: Vec<State> = states.into_iter().map(|(token, is_optional)| State { token, is_optional }).collect();
        Ok(crate::align::align(&rows, &states))
    }

    #[pyfunction]
    fn log_mel<'py>(samples: PyReadonlyArray1<'py, f32>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let mut frames = Vec::new();
        FrontEnd::new().push(samples.as_slice()?, &mut frames);
        let shape = [frames.len(), BANDS];
        PyArray1::from_vec(samples.py(), frames.into_flattened()).reshape(shape)
    }

    #[pyfunction]
    fn front_end_settings() -> PyResult<String> {
        serde_json::to_string(&FrontEnd::SETTINGS).map_err(value_error)
    }

    #[pyfunction]
    fn split_of(file_name: &str) -> &'static str {
        Split::of(file_name).name()
    }

    #[pyfunction]
    fn top_one(labels: Vec<String>, scores: PyReadonlyArray2<f32>) -> PyResult<usize> {
        Ok(Pool::of(&Classes::try_from(labels).map_err(value_error)?, scores.as_slice()?).top_one().class)
    }

    #[pyfunction]
    fn detect(labels: Vec<String>, scores: PyReadonlyArray2<f32>, threshold: f32) -> PyResult<Vec<(String, f64)>> {
        let classes = Classes::try_from(labels).map_err(value_error)?;
        let detections = Detector::new(&classes, threshold).push(scores.as_slice()?);
        Ok(detections.iter().map(|found| (classes.labels()[found.class].clone(), found.time.as_secs_f64())).collect())
    }
}
