//! The built-in functions.

macro_rules! builtins {
    ($($variant:ident $name:literal $arity:literal [$($first:literal),*] [$($second:literal),*],)*) => {
        /// One whose result has a scale of its own takes a `Numeric` of that scale first. Both kinds of map share theirs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($variant),*
        }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$variant),*];

            /// As Daml-LF has it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Builtin::$variant => $name),*
                }
            }

            pub fn arity(self) -> usize {
                match self {
                    $(Builtin::$variant => $arity),*
                }
            }

            pub(crate) fn numbered(major: u8, number: u64) -> Option<Builtin> {
                match (major, number) {
                    $($((1, $first) => Some(Builtin::$variant),)* $((2, $second) => Some(Builtin::$variant),)*)*
                    _ => None,
                }
            }
        }
    };
}

// The name, the arity, and the numbers in Daml-LF 1 and 2.
builtins! {
    Trace "TRACE" 2 [88] [0],
    Error "ERROR" 1 [25] [1],
    Equal "EQUAL" 2 [131, 79, 80, 81, 82, 83, 84, 85, 86, 123] [2],
    LessEq "LESS_EQ" 2 [132, 33, 34, 36, 37, 67, 89] [3],
    Less "LESS" 2 [133, 39, 40, 42, 43, 68, 90] [4],
    GreaterEq "GREATER_EQ" 2 [134, 45, 46, 48, 49, 69, 91] [5],
    Greater "GREATER" 2 [135, 51, 52, 54, 55, 70, 92] [6],
    AddInt "ADD_INT64" 2 [7] [7],
    SubInt "SUB_INT64" 2 [8] [8],
    MulInt "MUL_INT64" 2 [9] [9],
    DivInt "DIV_INT64" 2 [10] [10],
    ModInt "MOD_INT64" 2 [11] [11],
    ExpInt "EXP_INT64" 2 [12] [12],
    AddNumeric "ADD_NUMERIC" 2 [] [13],
    SubNumeric "SUB_NUMERIC" 2 [] [14],
    MulNumeric "MUL_NUMERIC" 3 [] [15],
    DivNumeric "DIV_NUMERIC" 3 [] [16],
    RoundNumeric "ROUND_NUMERIC" 2 [] [17],
    CastNumeric "CAST_NUMERIC" 2 [] [18],
    ShiftNumeric "SHIFT_NUMERIC" 2 [] [19],
    IntToNumeric "INT64_TO_NUMERIC" 2 [118] [20],
    NumericToInt "NUMERIC_TO_INT64" 1 [] [21],
    ToText "TO_TEXT" 1 [57, 58, 60, 61, 71, 94, 146] [22, 23, 25, 26, 27, 2010],
    PartyToQuotedText "PARTY_TO_QUOTED_TEXT" 1 [63] [],
    TextToParty "TEXT_TO_PARTY" 1 [95] [28],
    TextToInt "TEXT_TO_INT64" 1 [103] [29],
    TextToNumeric "TEXT_TO_NUMERIC" 2 [117] [30],
    ContractIdToText "CONTRACT_ID_TO_TEXT" 1 [136] [31],
    Sha256Text "SHA256_TEXT" 1 [93] [32],
    Explode "EXPLODE_TEXT" 1 [23] [33],
    Append "APPEND_TEXT" 2 [24] [34],
    Implode "IMPLODE_TEXT" 1 [78] [35],
    CodePointsToText "CODE_POINTS_TO_TEXT" 1 [105] [36],
    TextToCodePoints "TEXT_TO_CODE_POINTS" 1 [106] [37],
    DateToDays "DATE_TO_UNIX_DAYS" 1 [72] [38],
    DaysToDate "UNIX_DAYS_TO_DATE" 1 [73] [39],
    TimeToMicroseconds "TIMESTAMP_TO_UNIX_MICROSECONDS" 1 [74] [40],
    MicrosecondsToTime "UNIX_MICROSECONDS_TO_TIMESTAMP" 1 [75] [41],
    Identity "COERCE_CONTRACT_ID" 1 [102] [42],
    Foldl "FOLDL" 3 [20] [43],
    Foldr "FOLDR" 3 [21] [44],
    EqualList "EQUAL_LIST" 3 [87] [45],
    MapEmpty "GENMAP_EMPTY" 0 [124, 96] [52, 60],
    MapInsert "GENMAP_INSERT" 3 [125, 97] [53, 61],
    MapLookup "GENMAP_LOOKUP" 2 [126, 98] [54, 62],
    MapDelete "GENMAP_DELETE" 2 [127, 99] [55, 63],
    MapKeys "GENMAP_KEYS" 1 [128] [56],
    MapValues "GENMAP_VALUES" 1 [129] [57],
    MapSize "GENMAP_SIZE" 1 [130, 101] [58, 65],
    MapToList "TEXTMAP_TO_LIST" 1 [100] [64],
    ExceptionMessage "ANY_EXCEPTION_MESSAGE" 1 [147] [59],
    FailWithStatus "FAIL_WITH_STATUS" 4 [] [66],
    Keccak256 "KECCAK256_TEXT" 1 [] [67],
    VerifyMessage "SECP256K1_BOOL" 3 [] [68],
    HexToText "HEX_TO_TEXT" 1 [] [69],
    TextToHex "TEXT_TO_HEX" 1 [] [70],
    Sha256Hex "SHA256_HEX" 1 [] [71],
    VerifyDigest "SECP256K1_WITH_ECDSA_BOOL" 3 [] [72],
    ValidateKey "SECP256K1_VALIDATE_KEY" 1 [] [73, 4002],
    BigScale "SCALE_BIGNUMERIC" 1 [137] [2001],
    BigPrecision "PRECISION_BIGNUMERIC" 1 [138] [2002],
    AddBig "ADD_BIGNUMERIC" 2 [139] [2003],
    SubBig "SUB_BIGNUMERIC" 2 [140] [2004],
    MulBig "MUL_BIGNUMERIC" 2 [141] [2005],
    DivBig "DIV_BIGNUMERIC" 4 [142] [2006],
    ShiftBig "SHIFT_RIGHT_BIGNUMERIC" 2 [143] [2007],
    BigToNumeric "BIGNUMERIC_TO_NUMERIC" 2 [144] [2008],
    NumericToBig "NUMERIC_TO_BIGNUMERIC" 1 [] [2009],
    TypeName "TYPE_REP_TYCON_NAME" 1 [148] [3011],
}
