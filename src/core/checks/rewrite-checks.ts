import type { Check } from "./check.ts";
import { meaningCheck } from "./meaning/meaning.ts";
import { modelVerdictsCheck } from "./meaning/model-verdicts.ts";
import { numbersCheck } from "./numbers/numbers.ts";
import { promptEchoCheck } from "./structure/prompt-echo.ts";
import { structureCheck } from "./structure/structure.ts";
import { enclosingSyntaxCheck } from "./syntax/enclosing-syntax.ts";
import { frontMatterCheck } from "./syntax/front-matter.ts";
import { headingLinksCheck } from "./syntax/heading-links.ts";
import { markupCheck } from "./syntax/markup.ts";
import { syntaxCheck } from "./syntax/syntax.ts";

/** The checks for a result that replaces its passage. */
export const REWRITE_CHECKS: readonly Check[] = [
  structureCheck,
  promptEchoCheck,
  syntaxCheck,
  frontMatterCheck,
  markupCheck,
  headingLinksCheck,
  enclosingSyntaxCheck,
  numbersCheck,
  meaningCheck,
  modelVerdictsCheck,
];
