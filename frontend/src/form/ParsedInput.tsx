import { Textarea, type TextareaProps } from "@mantine/core";
import { useState } from "react";
import { isMistyped, type Mistyped } from "./schema";

interface Props<T> extends Omit<TextareaProps, "value" | "onChange"> {
  value: T | Mistyped;
  format: (value: T) => string;
  parse: (text: string) => T | Mistyped;
  onChange: (value: T | Mistyped) => void;
}

/** Free text that stands for a structured value. */
export function ParsedInput<T>({ value, format, parse, onChange, ...props }: Props<T>) {
  const [text, setText] = useState(isMistyped(value) ? value.typed : format(value));
  return (
    <Textarea
      {...props}
      autosize
      maxRows={8}
      value={text}
      error={isMistyped(value) && text && value.complaint}
      onChange={({ currentTarget: box }) => {
        setText(box.value);
        onChange(parse(box.value));
      }}
    />
  );
}
