property adds_up { always(SUM(ShortenedArray.amounts) == ShortenedArray.total); }
