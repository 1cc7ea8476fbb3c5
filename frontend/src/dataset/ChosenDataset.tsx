import type { Api } from "../api/client";
import { Disclosure } from "../components/Disclosure";
import { Notices } from "../components/Notices";
import type { Schema } from "../form/schema";
import { label, shape } from "../words";
import { Reading } from "./Reading";
import type { Corrections } from "./useCorrections";

interface Props {
  dataset: Api<"Dataset">;
  name?: string;
  /** The codes of notices that wait until the line is opened. */
  quiet?: string[];
  model: Schema;
  corrections: Corrections;
}

/** How one of several data sets was read: a line, which opens. */
export function ChosenDataset({ dataset, name = dataset.name, quiet = [], model, corrections }: Props) {
  return (
    <Disclosure
      label={`${name}: read as ${shape(dataset)}, ${label(dataset.preview.kind).toLowerCase()}`}
      closed={<Notices notices={dataset.preview.reading.notices.filter(({ code }) => !quiet.includes(code))} />}
    >
      <Reading title={`The reading of ${name}`} dataset={dataset} model={model} corrections={corrections} />
    </Disclosure>
  );
}
