// The requests that src/app/playground answers, and their replies. Places in a text count UTF-16 units.

export interface Routine {
  name: string;
  text: string;
  /** The stack files and scripts that it may read, by name. */
  files: Record<string, string>;
}

export interface Example {
  name: string;
  kind: string;
  summary: string;
  text: string;
}

export interface ManualPage {
  name: string;
  title: string;
  html: string;
}

export type Range = [from: number, to: number];
export type Verdict = "proved" | "refuted" | "undecided" | "sampled" | "passed" | "failed" | "error";

export interface Trouble {
  message: string;
  notes: string[];
}

export interface Mistake extends Trouble {
  range: Range;
  severity: "error" | "warning";
  fix: { range: Range; texts: string[] } | null;
}

export interface Paragraph {
  text: string;
  isCode: boolean;
}

export interface Heading {
  title: string;
  /** The title for the audience. */
  billing: string;
  introduction: string;
}

export interface Analysis {
  heading: Heading;
  tokens: [Range, kind: string][];
  mistakes: Mistake[];
}

export interface Judgement {
  /** The worst of the body and the tests. */
  verdict: Verdict;
  meaning: string;
  /** The test that it speaks of, if not the body. */
  test?: string | null;
  remarks: [line: number, words: string[]][];
  mistakes: Mistake[];
  tests: string[];
  counterexamples: Counterexample[];
}

/** A performance that refutes the body or a test. */
export interface Counterexample {
  test: number | null;
  replay: string;
}

/** A move or a value that was tried on the table. */
export interface Entry {
  text: string;
  /** It asked for a value, and so is no part of the routine. */
  onlyLooks: boolean;
  output: string;
}

export interface TableAfter {
  /** Later than the line asked for if no statement ends there, and earlier if the routine goes wrong before. */
  line: number;
  picture: Picture;
  choices: string;
  isCounterexample: boolean;
  /** Those that the last of the tried texts holds. */
  latest: Entry[];
  trouble: Trouble | null;
}

export interface Report {
  verdict: Verdict;
  /** Markup from the walkthrough page's templates, which escape every word of the script's. */
  report: string;
  page: string;
  /** What `--json` prints. */
  outcome: string;
}

export type SavedDeck = { text: string; ending: string; warning: Trouble | null } | { refusal: Trouble };

/** A way by its index or its words, or null to pass. */
export type Answer = number | string | null;

export interface Way {
  words: string;
  /** The words that pick it out together, and the cards that do. */
  parts: string[];
  cards: number[];
}

export interface Question {
  step: PublicStep;
  /** A number stands for the order of so many piles. */
  form: "ways" | "number" | "text" | number;
  /** For a text, they are examples. */
  ways: Way[];
  /** Why the last reply would not do. */
  complaint: string | null;
}

export interface Progress {
  /** Since the last reply. */
  steps: PublicStep[];
  question?: Question | null;
  verdict: Verdict;
  replay?: string;
  isStaged?: boolean;
  hasCribs?: boolean;
  score?: [right: number, asked: number];
}

interface Subject {
  routine: Routine;
}

interface Place extends Subject {
  cursor: number;
}

export interface Tasks {
  catalogue: [object, { artwork: string; examples: Example[] }];
  decode: [{ name: string; base64: string }, { text: string; warning: string | null }];
  analyse: [Subject, Analysis];
  complete: [Place, { from: number; options: { name: string; kind: string; help: Paragraph[] }[] }];
  signature: [Place, { forms: string[]; summary: string } | null];
  hover: [Place, { range: Range; help: Paragraph[] } | null];
  format: [Subject, string | null];
  files: [Subject, string[]];
  judge: [Subject, Judgement];
  table: [
    Subject & { line: number; tried: string[]; seed: number; counterexamples: Counterexample[] },
    TableAfter | { trouble: Trouble },
  ];
  check: [Subject & { test?: string; samples?: number }, Report];
  perform: [Subject & { test?: string; seed: number; replay?: string }, Report];
  deck: [Subject & { seed: number }, SavedDeck];
  play: [Subject & { seed: number; replies: Answer[]; rehearses: boolean }, Progress];
}

export type Request<Task extends keyof Tasks> = Tasks[Task][0] & { seconds: number };
export type Reply<Task extends keyof Tasks> = Tasks[Task][1];

/** What a worker tells the page. */
export type Message = { done: number } | { reply: string; bytes: number } | { crash: "stack" | "memory" };
