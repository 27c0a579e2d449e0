export { bayes, type UpdateMethod, type UpdateOptions } from "../updating/update.js";
export type { Assessment } from "./assessments.js";
export { CredalSet, type SetOptions } from "./credal-set.js";
export type { CredalSetJson } from "./json.js";
export type { LearnedSetKind } from "./learned.js";
