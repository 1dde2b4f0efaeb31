/** What the page's own routes send. */

import type { Analysis } from "../../../../../adapters/typescript/src/schema.js";

export type * from "../../../../../adapters/typescript/src/schema.js";

export interface ResultView extends Analysis {
  /** The uncertainties, with settings named as on the page. */
  notes: string[];
  /** By the id of each observation that has rows. */
  csv: Record<string, string>;
  lines: { imageId: string; text: string; isDoubtful: boolean }[];
}

export interface SettingsView {
  editable: boolean;
  fields: Record<string, { value: string; choices: string[]; fixedBy: string | null }>;
  hasKey: boolean;
  keyIsStored: boolean;
  service: { origin: string; isLoopback: boolean } | null;
  storeIsShared: boolean;
  largestFile: number;
}

/** One line of the answer to `page-api/analyze`. */
export interface Update {
  settings?: SettingsView;
  progress?: number;
  measured?: ResultView | null;
  result?: ResultView;
  problem?: string;
}

/** What a row of the evidence does when it is used. */
export interface Actions {
  choose(id: string): void;
  zoom(id: string): void;
}
