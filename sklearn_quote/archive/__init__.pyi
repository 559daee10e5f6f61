from ._counting import RepeatedQuotation as RepeatedQuotation
from ._counting import Speaker as Speaker
from ._speakers import count_speakers as count_speakers
from ._speakers import repeated_quotations as repeated_quotations
