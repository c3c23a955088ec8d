use indenture_daml::{dar::read_dar, eval::Machine, script::*};
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
fn main() {
    for file in std::env::args().skip(1) {
        let start = std::time::Instant::now();
        let program = match read_dar(&std::fs::read(&file).unwrap()) {
            Ok(p) => p,
            Err(e) => {
                println!("{file}: {e}");
                continue;
            }
        };
        println!("{file} loaded {:?}", start.elapsed());
        let mut machine = Machine::new(&program, Default::default());
        let (mut n, mut ok) = (0, 0);
        for s in scripts(&program, program.main) {
            let p = run_script(&mut machine, s);
            n += p.transactions.len();
            match p.failure {
                Some(f) => println!(
                    "{} {:?} {}",
                    script_name(&program, s),
                    program.locate(p.span, None).to_string(),
                    machine.explain(&f)
                ),
                None => ok += 1,
            }
        }
        if n > 0 {
            println!("{ok} ok {n} tx {:?} work {}", start.elapsed(), machine.budget.spent());
        }
    }
}
