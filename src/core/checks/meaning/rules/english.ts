/** The word tables of the meaning rules. Entries are in lower case, and `_` joins the words of a phrase. */

/** Words that carry no claim of their own. */
export const FUNCTION_WORDS = `a an the this that these those i me my we us our you your he him his she her it its they them their
  there here who whom whose which what when where why how am is are was were be been being do does did done have has had having
  will would shall should can could may might must to of in on at for from by with as into onto about over under up out off than
  and or but so yet if then because although though while however also even still just very too quite really actually ever any
  anyone anybody anything some someone somebody something all each every everyone everybody everything both either one other
  another such more most much many own same again already now please well get got longer whatsoever therefore thus hence
  moreover furthermore nevertheless meanwhile instead today tomorrow yesterday after before since during until once let able half`;

/** Words that a tighter text may lose without losing a claim. */
export const FILLER_WORDS = `important note noted noting worth mention mentioning point pointing fact matter order purpose
  basically essentially generally simply literally honestly obviously clearly absolutely completely totally extremely truly
  think believe feel opinion personally like want wanted say said saying goes needless know known aware course kind sort way
  thing things time end day regard regards respect terms case reason due make made take taken give given able going
  quick quickly moment reach writing inform hope thought first foremost intents purposes considered truth told speaking
  general actual basic real process currently present particular various different number little bit remember keep mind`;

/** A run of words that starts with one of these is a clause. */
export const CLAUSE_OPENERS = "and but because although though while whereas if when once since so which who";

/** A sentence or clause with one of these is often about the text or its writer, and a tighter text may lose it. */
export const DISCOURSE_WORDS = "i me my let this that here you";

/** Spellings that stand for other words. */
export const CONTRACTIONS: Readonly<Record<string, string>> = {
  cannot: "can not",
  "can't": "can not",
  cant: "can not",
  "won't": "will not",
  wont: "will not",
  "shan't": "shall not",
  "ain't": "is not",
  noone: "nobody",
  gonna: "will",
  gotta: "must",
};

/** The verbs that "n't" joins, with or without its apostrophe. */
export const AUXILIARIES = "do does did is are was were has have had could should would must need might";

export const NEGATORS = "not no never none nobody nothing nowhere neither without non no_longer no_one";

/** Phrases whose negator negates nothing. */
export const NEGATOR_IDIOMS = `not_only not_just not_merely or_not no_matter no_doubt without_doubt without_a_doubt without_saying
  without_question without_delay without_further not_least not_to_mention nothing_but no_later_than not_later_than no_more_than
  not_more_than no_less_than not_less_than no_fewer_than not_hesitate no_worries no_problem why_not not_help_but`;

/** Words that can paraphrase a negation. They match in any inflection. */
export const IMPLICIT_NEGATORS = `lack fail failure neglect refuse decline deny denied reject avoid prevent stop cease halt quit bar
  barred ban banned forbid forbidden forbade prohibit omit exclude except absent absence miss void devoid free empty zero rarely
  seldom hardly barely scarcely few little rare yet only instead rather too doubt forget forgot ignore skip refrain unable
  impossible unless lose lost away against less far off outside poor poorly short hard difficult struggle wrong false keep kept
  remain block spare abstain resist oppose optional other else different nor before until`;

/** The implicit negators that negate the next word as plainly as "not" does. */
export const NEGATING_PHRASES = `lack lacks lacked lacking fail_to fails_to failed_to failing_to refuse_to refuses_to refused_to
  unable_to neglected_to declined_to avoid avoids rarely seldom hardly barely scarcely`;

export const NEGATIVE_PREFIXES = ["un", "non", "dis", "in", "im", "il", "ir", "mis"];

/** Starts of words that only look like a negative prefix. */
export const FALSE_PREFIXES = `under uni unless until unanim uncle inside into input income indeed inform invalu inflam inhabit intake
  instead increas includ install insight inbox inline inland indoor intend intens invest import improv impress impact impart
  implant immigra impass display discuss discover discours dispos dissolv disclos distribut disease dismiss mission mistak inorder`;

/** The name in a finding's message, and sets of equivalent words. Words of different sets differ in meaning. */
export interface WordScale {
  readonly code: string;
  readonly label: string;
  readonly levels: readonly string[];
  /** Words of which a sentence must keep one if it had one, and may gain one only if it had one. `^` is its start. */
  readonly qualifiers?: string;
  /** Qualifiers with other uses, which count only if nothing around them changed. */
  readonly ambiguousQualifiers?: string;
  /** Other words that do the work of a qualifier. */
  readonly paraphrases?: string;
}

export const SCALES: readonly WordScale[] = [
  {
    code: "quantifier",
    label: "quantifier",
    levels: [
      "all every each everyone everybody everything entire whole both",
      "most majority mostly almost_all nearly_all almost_every nearly_every many numerous lots a_lot plenty countless much a_large_number",
      "some several a_few a_number_of a_couple someone somebody partly partially various multiple certain a_handful",
      "few minority hardly_any",
      "none nobody nothing no_one neither",
    ],
  },
  { code: "quantifier", label: "quantifier", levels: ["most majority", "many numerous"] },
  {
    code: "quantifier",
    label: "quantifier",
    levels: [],
    qualifiers: "^some ^most ^only some_of most_of",
    paraphrases: `some most only several few many majority number certain various part parts partly couple half nearly almost mostly bulk
      just alone solely exclusively not no none nobody until unless must sometimes usually percent one`,
  },
  {
    code: "quantifier",
    label: "frequency",
    levels: [
      "always invariably constantly every_time at_all_times",
      "usually often frequently generally typically normally commonly regularly",
      "sometimes occasionally at_times from_time_to_time",
      "rarely seldom infrequently hardly_ever almost_never",
      "never",
    ],
    qualifiers: "usually sometimes occasionally",
    paraphrases: `often frequently generally typically normally commonly regularly mostly most many some at_times from_time_to_time
      occasional occasions now cases can may might tend tends periodically usual while`,
  },
  {
    code: "quantifier",
    label: "frequency",
    levels: ["hourly", "daily", "weekly", "monthly", "quarterly", "yearly annually annual"],
  },
  {
    code: "quantifier",
    label: "limit",
    levels: [
      "at_least more_than over above exceeding minimum no_less_than no_fewer_than upwards_of in_excess_of",
      "at_most less_than fewer_than under below up_to maximum no_more_than within",
      "exactly precisely",
      "approximately roughly nearly almost around about",
    ],
  },
  {
    code: "time",
    label: "time relation",
    levels: [
      "before prior_to earlier ahead_of in_advance previously by until till no_later_than beforehand preceding ago",
      "after later following afterwards afterward subsequently subsequent_to once since",
      "during while throughout whilst in_the_course_of",
    ],
  },
  { code: "time", label: "time relation", levels: ["within", "after"] },
  { code: "certainty", label: "certainty", levels: ["can", "will"] },
  { code: "time", label: "time relation", levels: ["until till", "by no_later_than"] },
  { code: "time", label: "time", levels: ["next upcoming coming", "last previous past", "current this"] },
  { code: "time", label: "time", levels: ["yesterday", "today tonight", "tomorrow"] },
  { code: "time", label: "time", levels: ["morning", "afternoon", "evening night tonight"] },
  { code: "time", label: "time", levels: ["spring", "summer", "autumn fall", "winter"] },
  {
    code: "obligation",
    label: "obligation",
    levels: [
      "must shall have_to has_to had_to need_to needs_to required requires require mandatory compulsory obliged necessary essential",
      "should ought recommended recommend advised advisable encouraged suggested",
      "may can could might optional optionally allowed permitted free_to",
    ],
    qualifiers: "must required mandatory",
    paraphrases: `should ought you_must must_say must_admit must_be_said must_be_noted shall have_to has_to had_to need needs needed requires require requirement necessary essential important vital crucial
      recommended recommend advised best better please sure ensure expected supposed obliged will would if let do is_to are_to`,
  },
  {
    code: "obligation",
    label: "obligation",
    levels: ["must_not may_not", "need_not not_have_to not_need_to not_required"],
  },
  {
    code: "certainty",
    label: "certainty",
    levels: [
      "may might could perhaps maybe possibly possible potentially conceivably",
      "probably likely presumably probable should",
      "will shall definitely certainly surely undoubtedly guaranteed going_to must",
    ],
    qualifiers:
      "may might perhaps maybe possibly potentially probably likely presumably apparently allegedly reportedly supposedly seems seem seemed appears_to appear_to",
    ambiguousQualifiers: "could",
    paraphrases: `can able would should possible possibility potential probable chance chances risk unlikely think believe guess suspect
      expect expected suggest suggests appears appear appeared looks look sounds hope if whether sometimes necessarily said alleged reported
      claimed claims allowed permitted uncertain unsure sure tend tends often consider please
      may_know may_already may_be_aware may_recall may_remember may_have_noticed may_want may_wish might_want might_add one_may perhaps_the_most
      could_not i_could we_could you_could he_could she_could they_could one_could`,
  },
  {
    code: "certainty",
    label: "certainty",
    levels: [
      "suggest suggests suggested indicate indicates hint hints suspect suspected alleged claim claims claimed",
      "prove proves proved proven confirm confirms confirmed",
    ],
  },
  {
    code: "certainty",
    label: "certainty",
    levels: ["associated_with linked_to correlated_with correlates_with", "cause causes caused"],
  },
  {
    code: "condition",
    label: "condition",
    levels: ["if provided_that as_long_as only_if", "unless"],
    qualifiers: "unless except only_if provided_that as_long_as",
    paraphrases: `if when but only other_than apart_from aside_from besides excluding exception save without until otherwise provided
      not no omitting barring outside`,
  },
];

/** Pairs of opposites, as `words / words`. They match in any regular inflection. */
export const OPPOSITES = [
  "increase rise rose risen raise grow grew grown climb gain boost soar expand / decrease fall fell fallen drop dropped reduce decline lower shrink shrank cut plunge",
  "more higher greater larger bigger / less fewer lower smaller",
  "most highest largest biggest maximum top / least lowest smallest minimum bottom",
  "high large big huge / low small tiny",
  "good better best improve excel thrive / bad worse worst worsen struggle",
  "win won winning victory succeed success successful pass / lose lost loss defeat fail failure",
  "accept approve allow permit agree support confirm admit / reject refuse deny denied forbid ban banned prohibit oppose decline",
  "include including even / exclude excluding except exception",
  "add added insert publish / remove delete",
  "start begin began begun open continue / stop stopped end finish close cease",
  "enable / disable",
  "buy bought / sell sold",
  "find found / lose lost",
  "join arrive enter / leave left depart exit",
  "first / last final",
  "early / late",
  "fast faster quick quickly / slow slower slowly",
  "long longer / short shorter",
  "strong stronger / weak weaker",
  "easy easier easily / hard harder difficult barely",
  "hot warm / cold cool",
  "cheap cheaper / expensive",
  "older / newer younger",
  "true correct right / false wrong",
  "left / right",
  "positive / negative",
  "safe / dangerous",
  "guilty / innocent",
  "present / absent",
  "public / private",
  "same similar / different",
  "love enjoy / hate",
  "profit / loss",
  "import / export",
  "inside internal / outside external",
  "north northern / south southern",
  "east eastern / west western",
  "life alive / death dead",
  "rich / poor",
  "common frequent / rare",
  "lend lent / borrow",
  "because due thanks / despite although",
  "instead / addition",
  "man men male / woman women female",
  "father / mother",
  "son / daughter",
];

/** Capitalised words that are no names, or that the check of figures compares. */
export const NON_NAMES = `mr mrs ms dr prof sir madam dear hi hello hey thanks ok okay asap fyi btw imo tbh eta todo tv am pm ive im internet
  web monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september october
  november december mon tue tues wed thu thur thurs fri sat sun jan feb mar apr jun jul aug sep sept oct nov dec`;

/** Names that are recognised at the start of a sentence, where a capital proves nothing. */
export const COMMON_NAMES = `aaron adam ahmed aisha alan alex ali alice amanda amy ana andrew ann anna anne ben beth bob brian carl
  carla carlos carol charles chen chris claire dan dana daniel dave david diana elena elizabeth emily emma eric eva fatima george
  hannah harry helen ian ivan jack james jane jason jeff jen jennifer jessica jim joe john jon jose joseph juan julia julie karen
  kate kevin kim laura lee lena leo liam linda lisa lucy luis luke marco maria martin mary matt maya mia michael mike mohammed
  nina noah olivia omar paul peter priya rachel raj robert ryan sam sara sarah simon sofia sophie steve susan thomas tim tom wei
  africa america asia australia austria berlin boston brazil britain canada chicago china egypt england europe france germany
  india iran iraq ireland israel italy japan korea london madrid mexico moscow paris poland rome russia spain sweden sydney
  tokyo ukraine amazon google linux microsoft`;
