"""Works out the numbers and answers in lessons."""
