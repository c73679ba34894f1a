//! Reads back what criterion measured.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use crate::Result;

/// The median seconds of each benchmark in `folder`, by its id.
pub(crate) fn read(folder: &Path) -> Result<HashMap<String, f64>> {
    let mut seconds = HashMap::new();
    for run in latest_runs(folder) {
        let json =
            |name| -> Result<Value> { Ok(serde_json::from_slice(&fs::read(run.join(name))?)?) };
        let (benchmark, estimates) = (json("benchmark.json")?, json("estimates.json")?);
        let id = benchmark["full_id"].as_str();
        let nanos = estimates["median"]["point_estimate"].as_f64();
        let (id, nanos) = id
            .zip(nanos)
            .ok_or_else(|| format!("{} has no id or no median", run.display()))?;
        seconds.insert(id.to_owned(), nanos * 1e-9);
    }
    Ok(seconds)
}

/// Makes sure that [`read`] finds nothing from an earlier run. Criterion's baselines stay.
pub(crate) fn forget(folder: &Path) -> Result<()> {
    Ok(latest_runs(folder)
        .iter()
        .try_for_each(fs::remove_dir_all)?)
}

fn latest_runs(folder: &Path) -> Vec<std::path::PathBuf> {
    let paths = WalkDir::new(folder).into_iter().flatten();
    paths
        .map(|entry| entry.into_path())
        .filter(|path| path.ends_with("new") && path.join("benchmark.json").is_file())
        .collect()
}
