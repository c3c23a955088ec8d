property starts_open { always(INIT ==> Views.isOpen()); }
property note_lasts { always(FUNCTION == Views.leaveNote() ==> Views.note() == 1); }
