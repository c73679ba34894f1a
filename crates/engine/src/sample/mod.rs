//! Exactly uniform, independent draws.

use occupancy_ring::Ring;

use crate::plan::{Course, Goal};
use crate::problem::Problem;
use crate::upper::UpperBounds;
use crate::{Error, Plan};

pub(crate) fn plan(problem: &Problem) -> Result<(Course, Plan), Error> {
    let cost = UpperBounds.cost(0.0);
    let course = Course::choose(problem, Goal::Sample, cost, 1.0)?;
    let estimate =
        course.estimate_keeping(course.forecast.all_layers, cost, course.threads(cost, 1.0));
    let plan = course.plan(estimate);
    Ok((course, plan))
}
