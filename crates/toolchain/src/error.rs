use std::path::PathBuf;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ToolError {
    #[error("{program} was not found: {advice}")]
    Missing { program: String, advice: String },
    #[error("{variable} is set to `{}`, but {problem}", value.display())]
    BadVariable { variable: &'static str, value: PathBuf, problem: String },
    #[error("{program} is not installed, and --offline forbids downloading it: run once without --offline, or set {variable}")]
    Offline { program: String, variable: &'static str },
    #[error("could not install {program}: {cause}")]
    Install { program: String, cause: String },
    #[error("cannot use the cache folder: {0}; set INDENTURE_CACHE to a folder that can be written")]
    Cache(String),
    #[error("{program} failed: {cause}")]
    Failed { program: String, cause: String },
    #[error("{program} did not finish in time")]
    TimedOut { program: String },
}

impl ToolError {
    pub(crate) fn failed(program: &str, cause: impl ToString) -> Self {
        Self::Failed { program: program.into(), cause: cause.to_string() }
    }
}
