import type { Api } from "../api/client";
import type { Schema } from "../form/schema";
import { describeOption } from "../jobs/description";
import { label } from "../words";

/** The server's name for a recipe, such as "fcm, distance=canberra", in the words of the form. */
export const recipeName = (name: string, model?: Schema) =>
  name
    .split(", ")
    .map((part) => {
      const [, option, value] = /^(\w+)=(.+)$/.exec(part) ?? [];
      return option ? describeOption(model, option, value) : label(part);
    })
    .join(", ");

/** The names of data sets, with those that are equal numbered from the oldest. */
export const toldApart = (datasets: Api<"DatasetSummary">[]) =>
  datasets.map(({ name, created_at }) => {
    const namesakes = datasets.filter((other) => other.name === name);
    return namesakes.length > 1
      ? `${name} (${namesakes.filter((other) => other.created_at <= created_at).length})`
      : name;
  });
