import type { CSSProperties, ReactNode } from "react";

interface Props {
  onSubmit: () => void;
  style?: CSSProperties;
  children: ReactNode;
}

export function Form({ onSubmit, style, children }: Props) {
  return (
    <form
      style={style}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
