import { MultiSelect, NativeSelect, SegmentedControl, TextInput } from "@mantine/core";
import type { Api } from "../api/client";
import { chosenWith, usePlace } from "./context";
import { Finder } from "./Finder";

type Info = Api<"ControlInfo">;

/** The controls that a figure or a table declares. Those of one name move together. */
export const Controls = ({ controls }: { controls: Info[] }) =>
  controls.map((control) => <Control key={control.name} control={control} />);

const LONGEST_ON_A_BUTTON = 16;

function Control({ control }: { control: Info }) {
  const [place, go] = usePlace();
  const { name, label, kind, options, placeholder } = control;
  const values = chosenWith(control, place);
  const choose = (chosen?: string | string[]) => go({ [name]: chosen || undefined });
  const look = { size: "xs", label, className: "control" };

  if (kind === "sample" || kind === "feature")
    return <Finder what={kind} label={label} value={values[0]} onChange={choose} />;
  if (kind === "text") {
    return (
      <TextInput
        {...look}
        key={values[0]}
        placeholder={placeholder}
        defaultValue={values[0]}
        onBlur={({ target }) => choose(target.value)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && choose(currentTarget.value)}
      />
    );
  }
  if (options.length < 2) return null;
  if (kind === "choices")
    return (
      <MultiSelect {...look} searchable placeholder={placeholder} data={options} value={values} onChange={choose} />
    );
  const data = placeholder ? [{ value: "", label: placeholder }, ...options] : options;
  const choice = { data, value: values[0] ?? data[0]!.value };
  return data.length === 2 && data.every(({ label }) => label.length <= LONGEST_ON_A_BUTTON) ? (
    <SegmentedControl {...choice} size="xs" aria-label={label} onChange={choose} />
  ) : (
    <NativeSelect {...look} {...choice} onChange={({ target }) => choose(target.value)} />
  );
}
