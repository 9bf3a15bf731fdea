"""Hands one message to Amazon SES, and says whether a failure may have sent it."""

from dataclasses import dataclass

from greenroom.extension import Aws, AwsError, NoAnswer, Unreachable
from greenroom.packs.outreach.mail.letter import TIMEOUT_SECONDS, Letter, MaybeSent, NotSent, quoted
from greenroom.packs.outreach.profile import ascii_address


@dataclass(frozen=True)
class Ses:
    aws: Aws
    address: str

    def check(self) -> None:
        # A verified domain covers its subdomains too.
        address = ascii_address(self.address)
        labels = address.partition("@")[2].split(".")
        for identity in (address, *(".".join(labels[i:]) for i in range(len(labels) - 1))):
            try:
                found = self.aws.call("sesv2", "get_email_identity", EmailIdentity=identity)
            except AwsError as error:
                if error.code != "NotFoundException":
                    raise NotSent(f"SES would not describe the sender ({error.code}).") from error
            else:
                if found["VerifiedForSendingStatus"]:
                    return
        raise NotSent(f"Verify {self.address}, or its domain, in Amazon SES first.")

    def send(self, letter: Letter) -> str:
        """Returns the id that replies will quote: SES replaces the Message-ID with its own."""
        request = {
            "Destination": {"ToAddresses": [ascii_address(letter.to)]},
            "Content": {"Raw": {"Data": letter.encode()}},
        }
        try:
            reply = self.aws.call_once("sesv2", "send_email", TIMEOUT_SECONDS, **request)
        except Unreachable as error:
            raise NotSent("Could not reach Amazon SES.", temporary=True) from error
        except NoAnswer as error:
            raise MaybeSent from error
        except AwsError as error:
            if error.status >= 500:
                raise MaybeSent from error
            raise NotSent(
                "Amazon SES refused the message. Check its sending quota and that the sender is "
                "verified; in the SES sandbox the recipient must be too."
                + quoted(str(error), recipient=letter.to),
                temporary=error.status == 429,
            ) from error
        return str(reply["MessageId"]).partition("@")[0]
