//! Runs benchmarks under criterion, and keeps their names for the report.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use rayon::ThreadPoolBuilder;

use crate::table::{Kind, Table};
use crate::{Result, estimates, report};

/// Benchmarks that end in one report. It takes criterion's arguments from the command line.
pub struct Suite {
    criterion: Criterion,
    folder: PathBuf,
    tables: Vec<Table>,
}

/// A handle on one table of a [`Suite`].
#[derive(Clone, Copy, Debug)]
pub struct Group(usize);

impl Suite {
    /// A suite whose report goes to `target/report/NAME/`.
    pub fn new(name: &str) -> Result<Self> {
        // Cargo runs a benchmark from `TARGET/PROFILE/deps/`, wherever TARGET is.
        let program = std::env::current_exe()?;
        let target = program.ancestors().nth(3).unwrap_or(Path::new("target"));
        let folder = target.join("report").join(name);
        estimates::forget(&folder)?;
        let criterion = Criterion::default()
            .output_directory(&folder.join("criterion"))
            .sample_size(10)
            .nresamples(10_000)
            .warm_up_time(Duration::from_millis(500))
            .measurement_time(Duration::from_secs(2))
            .configure_from_args();
        Ok(Self {
            criterion,
            folder,
            tables: Vec::new(),
        })
    }

    /// Starts a table. `name` leads the ids of its benchmarks, and names its plot.
    pub fn group(&mut self, name: &str, title: &str, kind: Kind) -> Group {
        self.tables.push(Table::new(name, title, kind));
        Group(self.tables.len() - 1)
    }

    /// Times `work` on one thread.
    pub fn time<T>(
        &mut self,
        group: Group,
        contender: &str,
        case: impl Display,
        work: impl Fn() -> T + Sync,
    ) {
        self.time_on(1, group, contender, case, work);
    }

    /// Times `work` in a pool of so many threads.
    pub fn time_on<T>(
        &mut self,
        threads: usize,
        group: Group,
        contender: &str,
        case: impl Display,
        work: impl Fn() -> T + Sync,
    ) {
        let table = &mut self.tables[group.0];
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.expect("the threads start");
        self.criterion
            .benchmark_group(&table.name)
            .sampling_mode(SamplingMode::Flat)
            .bench_function(BenchmarkId::new(contender, &case), |bencher| {
                // Only what passes the command line's filter gets here, and so into the table.
                table.enter(contender, &case.to_string());
                pool.install(|| bencher.iter(&work));
            });
    }

    /// Writes the report of what this run timed, if it timed anything.
    pub fn finish(mut self) -> Result<()> {
        let seconds = estimates::read(&self.folder)?;
        self.tables
            .iter_mut()
            .for_each(|table| table.fill(&seconds));
        self.tables.retain(|table| !table.times.is_empty());
        if !self.tables.is_empty() {
            let page = report::write(&self.tables, &self.folder)?;
            println!("The report is in {}", page.display());
        }
        Ok(())
    }
}
