//! Removing what builds have left.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::incremental::Observer;
use super::ledger::Ledger;
use super::outputs;
use super::placement::Placement;
use super::project::Project;
use crate::cache;
use crate::diagnostics::Diagnostic;

impl Project {
    /// Removes the cache, and every output that pycc wrote in the project or in `out_dir`. Gives the
    /// outputs. A fault in the manifest does not stop it.
    pub fn clean(&mut self, out_dir: Option<&Path>, observer: &dyn Observer) -> Vec<PathBuf> {
        let (modules, root) = (self.modules(), self.sources.root().to_owned());
        let folder = root.join(cache::FOLDER);
        let cache = folder.is_dir().then(|| self.open_cache(observer));
        let cache = cache.unwrap_or_default();

        let mut paths: BTreeSet<_> = Ledger::load(&cache).written;
        let tops = [Some(&*root), out_dir].into_iter().flatten();
        let tops = Vec::from_iter(tops.flat_map(Path::canonicalize));
        let is_inside = |real: PathBuf| tops.iter().any(|top| real.starts_with(top));
        paths.retain(|path| path.canonicalize().is_ok_and(is_inside));
        for module in &modules {
            paths.extend(Placement::new(module, &root, out_dir).every_output(module));
        }
        let mut removed = Vec::new();
        for path in paths {
            if outputs::is_ours(&path).unwrap_or(false) {
                let outcome = fs::remove_file(&path).map_err(|error| stuck(&path, &error));
                removed.extend(self.diagnostics.keep(outcome).map(|()| path));
            }
        }
        let build = Placement::default_build_folder(&root);
        for path in &removed {
            let folders = path.ancestors().skip(1);
            let inner = |folder: &&Path| match out_dir {
                Some(top) => folder.starts_with(top) && *folder != top,
                None => folder.starts_with(&build),
            };
            // It fails at the first that is not empty.
            folders.take_while(inner).try_for_each(fs::remove_dir).ok();
        }
        (self.diagnostics).keep(cache.destroy().map_err(|error| stuck(&folder, &error)));
        removed
    }
}

fn stuck(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot remove {}: {error}", path.display()))
}
