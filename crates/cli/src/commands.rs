//! Each command: call the library, show what it says.

use crate::arguments::{Graph, Output, Prove, Proving, Replay, Scan, Test, either};
use crate::terminal::{Status, deliver, has_colour, tell};
use indenture::report::render::{self, Format};
use indenture::report::{Baseline, Command, Exit, Gate, Report, SubjectResult, Verdict, printable};
use indenture::{Accept, Config, Drawing, Error, Progress, Request, Rerun};
use std::path::{Path, PathBuf};

pub fn scan(arguments: Scan, verbosity: u8) -> Result<Exit, Error> {
    let config = Config::find(arguments.paths.first().map(PathBuf::as_path))?;
    let mut request = arguments.search.request(arguments.paths, &config);
    arguments.start.apply(&mut request, &config)?;
    request.filters.rules = either(arguments.rules.rule, config.rule.clone());
    request.fail_on = arguments.fail_on.or(config.fail_on);
    request.policy = arguments.policy.or(config.policy.clone());
    if arguments.emit_policy {
        return deliver(&indenture::present_policy(&request)?, arguments.output.file.as_deref()).map(|()| Exit::Clean);
    }
    let new_baseline = arguments.write_baseline.or(config.write_baseline.clone());
    request.baseline = arguments.baseline.or(config.baseline.clone()).filter(|_| new_baseline.is_none());

    let status = Status::start(verbosity.max(config.verbose));
    let report = indenture::run(&request, &|progress| status.show(progress));
    status.finish();
    let mut report = report?;

    let gate = request.fail_on.map(Gate::from).unwrap_or_default();
    let baseline_exit = new_baseline.map_or(Exit::Clean, |file| exit_of(write_baseline(&mut report, &file)));
    let written = [
        show(&report, gate, arguments.output, &config),
        write_files(&report, arguments.save.or(config.save), indenture::save),
        write_files(&report, arguments.emit.or(config.emit), |report, folder| {
            indenture::emit_with(report, folder, request.offline)
        }),
    ];
    Ok(written.into_iter().map(exit_of).fold(report.exit(gate).or(baseline_exit), Exit::or))
}

pub fn prove(arguments: Prove, verbosity: u8) -> Result<Exit, Error> {
    let Prove { path, spec, layout, setup, proving } = arguments;
    let config = Config::find(Some(&path))?;
    let specs = either(spec, config.spec.clone());
    let (layout, setup) = (layout.or(config.layout.clone()), setup.or(config.setup.clone()));
    decide(path, proving, &config, verbosity, |request, progress| {
        indenture::prove(&Request { specs, layout, setup, ..request }, progress)
    })
}

pub fn test(Test { path, ledger, proving }: Test, verbosity: u8) -> Result<Exit, Error> {
    let config = Config::find(Some(&path))?;
    decide(path, proving, &config, verbosity, |request, progress| {
        let ledger = ledger.map(|url| indenture::Remote { url, token: std::env::var("INDENTURE_LEDGER_TOKEN").ok() });
        indenture::test(&Request { ledger, ..request }, progress)
    })
}

/// Runs a command whose answers are verdicts.
fn decide(
    path: PathBuf,
    arguments: Proving,
    config: &Config,
    verbosity: u8,
    run: impl FnOnce(Request, &(dyn Fn(Progress) + Sync)) -> Result<Report, Error>,
) -> Result<Exit, Error> {
    let save = arguments.save.or(config.save.clone());
    let request = Request {
        engines: either(arguments.engine, config.engine.clone()),
        keeps_evidence: save.is_some(),
        ..arguments.search.request(vec![path], config)
    };
    let status = Status::start(verbosity.max(config.verbose));
    let report = run(request, &|progress| status.show(progress));
    status.finish();
    let report = report?;

    let gate = Gate { accepts_bounded: arguments.accept.or(config.accept) == Some(Accept::Bounded), ..Gate::default() };
    let written = [show(&report, gate, arguments.output, config), write_files(&report, save, indenture::save)];
    Ok(written.into_iter().map(exit_of).fold(report.exit(gate), Exit::or))
}

fn show(report: &Report, gate: Gate, output: Output, config: &Config) -> Result<(), Error> {
    let format = output.format.or(config.format).unwrap_or_default();
    let file = output.file.as_deref().or(config.output.as_deref());
    let rules = if report.command == Command::Scan { indenture::rules_of(report) } else { Vec::new() };
    let rendered =
        format.render_under(gate, report, &rules, has_colour(file)).map_err(|error| Error::Fault(error.to_string()))?;
    if format != Format::Text || file.is_some() {
        tell_errors(&report.results);
    }
    deliver(&rendered, file)
}

/// Tells of a failure, so that the rest of a command can go on.
fn exit_of(outcome: Result<(), Error>) -> Exit {
    outcome.map_or_else(|error| fail(&error), |()| Exit::Clean)
}

pub fn fail(error: &Error) -> Exit {
    tell(&format!("error: {error}"));
    if matches!(error, Error::Fault(_)) { Exit::Fault } else { Exit::BadInput }
}

/// For when the report itself isn't before the user's eyes.
fn tell_errors(results: &[SubjectResult]) {
    for result in results {
        if let Some(error) = &result.error {
            let lead = if error.contains(result.name()) { String::new() } else { format!("{}: ", result.name()) };
            tell(&format!("error: {lead}{error}"));
        }
    }
}

fn write_baseline(report: &mut Report, file: &Path) -> Result<(), Error> {
    if report.results.iter().any(|result| result.error.is_some()) {
        return Err(Error::in_file(file)("not written, since an input couldn't be scanned"));
    }
    let baseline = Baseline::of(report);
    let text = serde_json::to_string_pretty(&baseline).map_err(|error| Error::Fault(error.to_string()))?;
    deliver(&(text + "\n"), Some(file))?;
    baseline.apply(report);
    Ok(())
}

fn write_files(
    report: &Report,
    folder: Option<PathBuf>,
    write: impl FnOnce(&Report, &Path) -> Result<Vec<PathBuf>, Error>,
) -> Result<(), Error> {
    let files = folder.map(|folder| write(report, &folder)).transpose()?;
    files.iter().flatten().for_each(|file| tell(&format!("wrote {}", file.display())));
    Ok(())
}

pub fn graph(arguments: Graph, verbosity: u8) -> Result<Exit, Error> {
    let config = Config::find(Some(&arguments.path))?;
    let mut request = arguments.search.request(vec![arguments.path], &config);
    request.filters.rules = either(arguments.rules.rule, config.rule);
    let status = Status::start(verbosity.max(config.verbose));
    let drawing = indenture::graph(&request, !arguments.no_scan, &|progress| status.show(progress));
    status.finish();
    let Drawing { graphs, shortfalls } = drawing?;

    tell_errors(&shortfalls);
    for result in &shortfalls {
        result.reasons.iter().for_each(|reason| tell(&format!("incomplete: {}: {}", result.name(), reason.message)));
    }
    if !graphs.is_empty() {
        deliver(&arguments.format.render(&graphs), arguments.output.as_deref())?;
    }
    // A scan that was cut short leaves the drawing whole.
    let exits = shortfalls.iter().filter(|result| graphs.is_empty() || result.error.is_some()).map(SubjectResult::exit);
    Ok(exits.fold(Exit::Clean, Exit::or))
}

pub fn replay(arguments: &Replay, verbosity: u8) -> Result<Exit, Error> {
    let status = Status::start(verbosity);
    let reruns = indenture::recheck(&arguments.file, arguments.timeout, arguments.offline);
    status.finish();
    let reruns = reruns?;
    deliver(&reruns.iter().map(story).collect::<Vec<_>>().join("\n"), None)?;
    Ok(reruns.iter().map(Rerun::exit).fold(Exit::Clean, Exit::or))
}

fn story(rerun: &Rerun) -> String {
    let (title, lines) = match rerun {
        Rerun::Attack(replay) => {
            let outcome =
                replay.witness.as_ref().map_or("the attack does not reproduce".into(), |witness| format!("replayed: {witness}"));
            (format!("{}: {outcome}", replay.rule), render::trace_lines(&replay.trace))
        }
        Rerun::Verdict(recheck) => {
            let outcome = match recheck.verdict {
                Verdict::Proved => "the certificate holds",
                Verdict::Violated => "replayed",
                Verdict::Bounded | Verdict::Unknown => "not confirmed",
            };
            (format!("{}: {outcome}: {}", recheck.name, recheck.grounds.reason), render::grounds_lines(&recheck.grounds))
        }
    };
    format!("{}\n{}", printable(&title), lines.iter().map(|line| format!("    {line}\n")).collect::<String>())
}

pub fn explain(rule: Option<&str>) -> Result<Exit, Error> {
    let page = match rule {
        Some(id) => {
            indenture::pages(id)?.iter().map(|page| render::rule_page(page, has_colour(None))).collect::<Vec<_>>().join("\n")
        }
        None => render::rule_list(&indenture::rules()),
    };
    deliver(&page, None).map(|()| Exit::Clean)
}

pub fn doctor() -> Result<Exit, Error> {
    let mut text = String::new();
    for program in indenture::doctor() {
        let found = program.found.map(|(path, version)| format!("{version} at {}", path.display()));
        let state = found.unwrap_or_else(|| format!("not found: {}", program.advice));
        text += &format!("{:7}{}\n{:7}{}\n", program.name, program.purpose, "", printable(&state));
    }
    deliver(&text, None).map(|()| Exit::Clean)
}
