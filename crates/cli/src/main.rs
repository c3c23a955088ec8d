//! The `indenture` command: arguments and the terminal, and no analysis.

mod arguments;
mod commands;
mod terminal;

use arguments::{Arguments, Command};
use clap::Parser;
use indenture::Error;
use indenture::report::Exit;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let exit = match std::panic::catch_unwind(|| dispatch(Arguments::parse())) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) => commands::fail(&error),
        Err(_) => Exit::Fault,
    };
    ExitCode::from(exit as u8)
}

fn dispatch(Arguments { command, verbose }: Arguments) -> Result<Exit, Error> {
    match command {
        Command::Scan(arguments) => commands::scan(*arguments, verbose),
        Command::Prove(arguments) => commands::prove(*arguments, verbose),
        Command::Test(arguments) => commands::test(*arguments, verbose),
        Command::Replay(arguments) => commands::replay(&arguments, verbose),
        Command::Graph(arguments) => commands::graph(*arguments, verbose),
        Command::Explain { rule } => commands::explain(rule.as_deref()),
        Command::Doctor => commands::doctor(),
    }
}
