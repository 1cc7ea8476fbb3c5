import { useDisclosure } from "@mantine/hooks";
import { body, client } from "../api/client";
import { Dialog } from "../components/Dialog";
import { TokenRefusal } from "./TokenRefusal";

interface Refused {
  token: string;
  error: Error;
}

/** `subtyper serve` opens the page at #token=..., so that a local user's history outlives their cookies. */
export async function followTokenLink(): Promise<Refused | undefined> {
  // The link may also be pasted into a tab that already has the page open.
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
  const token = /^#token=(.*)$/.exec(location.hash)?.[1];
  if (token === undefined) return;
  history.replaceState(null, "", "#/");
  return body(client.POST("/api/v1/session", { body: { token } })).then(
    () => undefined,
    (error: Error) => ({ token, error }),
  );
}

export function TokenLink(refused: Refused) {
  const [isOpen, { close }] = useDisclosure(true);
  return (
    isOpen && (
      <Dialog title="This link holds an owner token" onClose={close}>
        <TokenRefusal {...refused} onClose={close} />
      </Dialog>
    )
  );
}
