/** Derives a model's threshold from its scores on edits whose answer is known. A higher score means a changed meaning. */

export interface CalibrationScores {
  readonly same: readonly number[];
  readonly changed: readonly number[];
}

/** The position of the threshold between the two means. Above the middle, since most edits keep their meaning. */
const THRESHOLD_POSITION = 0.7;
/** In log odds. A model whose answers barely depend on the edit may still sort a few of them by chance. */
const MIN_MEAN_DISTANCE = 1.5;
const MAX_MISSED_COUNT = 1;

const computeMean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Null if the model cannot judge: it would report a faithful edit, or miss more than `MAX_MISSED_COUNT` others. */
export function computeThreshold({ same, changed }: CalibrationScores): number | null {
  const distance = computeMean(changed) - computeMean(same);
  const threshold = computeMean(same) + THRESHOLD_POSITION * distance;
  const canJudge =
    distance >= MIN_MEAN_DISTANCE &&
    same.every((score) => score <= threshold) &&
    changed.filter((score) => score <= threshold).length <= MAX_MISSED_COUNT;
  return canJudge ? threshold : null;
}
