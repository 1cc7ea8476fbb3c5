import type { Api } from "../api/client";
import { condition } from "../form/mappings";

const names = (annotations: Api<"Annotation">[]) => annotations.map(({ name }) => name);

const conditions = (annotations: Api<"Annotation">[]) =>
  annotations
    .filter(({ levels, n_levels }) => levels.length === n_levels)
    .flatMap(({ name, levels }) => levels.map(({ value }) => condition(name, value)));

/** What these data sets offer for each option that names something in them. */
export function choicesIn(...previews: Api<"Preview">[]): Record<string, string[]> {
  const ofSamples = previews.flatMap(({ annotations }) => annotations);
  const ofFeatures = previews.flatMap(({ feature_annotations }) => feature_annotations);
  const readings = previews.map(({ reading }) => reading);
  const columns = readings.flatMap(({ columns }) => columns);
  const lines = previews.flatMap(({ picture }) => (picture ? [...picture.columns, ...picture.rows] : []));
  const data = [
    ...lines.filter(({ role }) => role === "data").map(({ name }) => name),
    ...previews.flatMap(({ corner }) => corner.features),
  ];
  const others = names([...ofSamples, ...ofFeatures]);
  return {
    batch: names(ofSamples),
    protect: names(ofSamples),
    run_order: names(ofSamples),
    subject: ["auto", "none", ...names(ofSamples)],
    replicates: ["auto", "none", "name-prefix", "name-suffix", ...names(ofSamples)],
    keep_where: conditions(ofSamples),
    drop_where: conditions(ofSamples),
    features_where: conditions(ofFeatures),
    sheet: readings.flatMap(({ sheets }) => sheets),
    quantity: readings.flatMap(({ quantities }) => quantities),
    sample_column: columns,
    feature_column: columns,
    id_column: others,
    as_data: [...lines.filter(({ role }) => role !== "data").map(({ name }) => name), ...others],
    as_annotation: data,
    set_aside: [...others, ...data],
  };
}
